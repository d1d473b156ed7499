#include <algorithm>
#include <cmath>
#include <limits>

#include "core/fail.h"
#include "search/lazy/lane.h"

namespace crtr {
namespace {

constexpr std::uint64_t kWorkPerRating = 700;

class DescendingLane final : public Lane {
 public:
  DescendingLane(const Domain& domain, const Problem& problem, Heuristic& heuristic,
                 Adviser* adviser)
      : Lane(domain, problem),
        heuristic_(heuristic),
        adviser_(adviser),
        goal_(heuristic.take_goal(problem)) {
    if (heuristic.rates_moves()) fail("the lazy search needs a distance, which a policy lacks");
    open_.push({rate(problem.start)[0], 0});
  }

  bool step() override {
    if (open_.empty()) return false;
    // While it is stuck, leads get half of its time.
    if (open_.top().rating >= lowest() && !unasked_.empty() && 2 * lead_work_ <= idle_work()) {
      const std::uint64_t before = work();
      ask_for_leads();
      lead_work_ += work() - before;
      return true;
    }
    const float rating = open_.top().rating;
    if (const auto node = take(open_)) expand(*node, rating);
    return true;
  }

  std::size_t bytes() const override {
    return bytes_with(open_.size() + unasked_.size()) + children_.states.capacity();
  }

 private:
  std::span<const float> rate(StateView states) {
    const std::size_t size = problem().start.size();
    ratings_.resize(states.size() / size);
    heuristic_.score(std::array{Query{&problem(), &goal_, states, ratings_}});
    add_work(ratings_.size() * (kWorkPerRating + size / 4), ratings_.size());
    // In this order `min` also replaces NaN, which would break the ordering.
    for (float& rating : ratings_) rating = std::min(std::numeric_limits<float>::max(), rating);
    return ratings_;
  }

  void expand(NodeId node, float rating) {
    children_.clear();
    domain().expand(problem(), state_of(node), children_);
    if (children_.partial) note_missed_moves();
    if (children_.count() > 0) rate(children_.states);
    for (std::size_t child = 0; child < children_.count(); ++child)
      open_.push({ratings_[child], node, children_.moves[child], children_.moves[child] + 1U});
    if (note_estimate(node, rating)) lead_work_ = 0;
    if (adviser_ != nullptr) unasked_.push({rating, node, 0, 1});
  }

  /// Of the best state that has some left: first one, and then twice as many each time.
  void ask_for_leads() {
    const auto [rating, node, first, end] = unasked_.top();
    unasked_.pop();
    const std::uint64_t before = adviser_->work();
    bool has_more = !std::isinf(adviser_->look_at(state_of(node)));
    for (std::size_t part = first; has_more && part < end && !goal(); ++part) {
      const std::optional<Plan> lead = adviser_->lead(part);
      has_more = lead.has_value();
      if (!lead || lead->empty()) continue;
      const NodeId last = follow(node, *lead);
      open_.push({rate(state_of(last))[0], last});
    }
    if (has_more) unasked_.push({rating, node, end, 2 * end + 1});
    add_work(adviser_->work() - before);
  }

  Heuristic& heuristic_;
  Adviser* adviser_;
  Goal goal_;
  Queue open_;
  Queue unasked_;  ///< In place of moves, an entry has the parts of the goal to ask about next.
  std::uint64_t lead_work_ = 0;
  Successors children_;
  std::vector<float> ratings_;
};

}  // namespace

std::unique_ptr<Lane> descending_lane(const Domain& domain, const Problem& problem,
                                      Heuristic& heuristic, Adviser* adviser) {
  return std::make_unique<DescendingLane>(domain, problem, heuristic, adviser);
}

}  // namespace crtr

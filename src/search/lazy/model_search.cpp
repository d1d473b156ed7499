#include <algorithm>
#include <cmath>
#include <limits>

#include "core/fail.h"
#include "search/lazy/sub_search.h"

namespace crtr {
namespace {

constexpr std::uint64_t kWorkPerRating = 700;

class ModelSearch final : public SubSearch {
 public:
  ModelSearch(const Rules& rules, const Problem& problem, Heuristic& heuristic,
              LookaheadHeuristic* lookahead)
      : SubSearch(rules, problem),
        heuristic_(heuristic),
        lookahead_(lookahead),
        goal_(heuristic.take_goal(problem)) {
    if (heuristic.rates_moves()) fail("the lazy search needs a distance, which a policy lacks");
    open_.push({rate(problem.start)[0], 0});
  }

  bool step() override {
    if (open_.empty()) return false;
    // While it is stuck, lookahead plans get half of its time.
    if (open_.top().rating >= lowest() && !unasked_.empty() && 2 * lookahead_work_ <= idle_work()) {
      const std::uint64_t before = work();
      look_ahead();
      lookahead_work_ += work() - before;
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
    rules().expand(problem(), state_of(node), children_);
    if (children_.partial) note_missed_moves();
    if (children_.count() > 0) rate(children_.states);
    for (std::size_t child = 0; child < children_.count(); ++child)
      open_.push({ratings_[child], node, children_.moves[child], children_.moves[child] + 1U});
    if (note_estimate(node, rating)) lookahead_work_ = 0;
    if (lookahead_ != nullptr) unasked_.push({rating, node, 0, 1});
  }

  /// Of the best state that has some left: first one, and then twice as many each time.
  void look_ahead() {
    const auto [rating, node, first, end] = unasked_.top();
    unasked_.pop();
    const std::uint64_t before = lookahead_->work();
    bool has_more = !std::isinf(lookahead_->evaluate(state_of(node)));
    for (std::size_t part = first; has_more && part < end && !goal(); ++part) {
      const std::optional<Plan> plan = lookahead_->lookahead_plan(part);
      has_more = plan.has_value();
      if (!plan || plan->empty()) continue;
      const NodeId last = follow(node, *plan);
      open_.push({rate(state_of(last))[0], last});
    }
    if (has_more) unasked_.push({rating, node, end, 2 * end + 1});
    add_work(lookahead_->work() - before);
  }

  Heuristic& heuristic_;
  LookaheadHeuristic* lookahead_;
  Goal goal_;
  Queue open_;
  Queue unasked_;  ///< In place of moves, an entry has the parts of the goal to ask about next.
  std::uint64_t lookahead_work_ = 0;
  Successors children_;
  std::vector<float> ratings_;
};

}  // namespace

std::unique_ptr<SubSearch> model_search(const Rules& rules, const Problem& problem,
                                        Heuristic& heuristic, LookaheadHeuristic* lookahead) {
  return std::make_unique<ModelSearch>(rules, problem, heuristic, lookahead);
}

}  // namespace crtr

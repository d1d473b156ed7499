#include <algorithm>
#include <cmath>
#include <numeric>

#include "search/lazy/descent.h"
#include "search/lazy/sub_search.h"

namespace crtr {
namespace {

class DownhillSearch final : public SubSearch {
 public:
  DownhillSearch(const Rules& rules, const Problem& problem, Scout& scout, Slope slope,
                 LookaheadHeuristic* lookahead)
      : SubSearch(rules, problem),
        rater_(problem, scout, slope),
        lookahead_(lookahead),
        descent_(rules, problem, rater_, 0) {
    next_.push({rater_.rate(problem.start), 0});
  }

  bool step() override {
    const std::uint64_t before = work();
    std::uint64_t* const account = go_on();
    take_work_of(rater_);
    if (account != nullptr) *account += work() - before;
    return account != nullptr;
  }

  std::size_t bytes() const override {
    return bytes_with(open_.size() + novel_.size() + unasked_.size() + unfinished_.size()) +
           rater_.bytes() + descent_.bytes() + 64 * seen_.size();
  }

 private:
  /// Work since the last new low. While it is stuck, each gets the same.
  struct Accounts {
    std::uint64_t descent = 0, lookahead = 0, best_first = 0;
  };

  /// Returns what to charge for it, or null if there is nothing left to try.
  std::uint64_t* go_on() {
    if (!next_.empty()) return expand_first_of(next_);
    if (const std::optional<WayDown::Way> way = descent_.take_way()) {
      next_.push({way->rating, follow(low_, way->moves)});
      return &spent_.descent;
    }
    const bool is_stuck = open_.empty() || open_.top().rating >= lowest();
    if (descent_.is_hopeful() ||
        (is_stuck && descent_.can_go_on() && spent_.descent <= spent_.best_first)) {
      count_node_apart();
      descent_.step();
      return &spent_.descent;
    }
    if (is_stuck && !unasked_.empty() && spent_.lookahead <= spent_.best_first) return look_ahead();
    if (!unfinished_.empty() && (open_.empty() || unfinished_.top().rating <= open_.top().rating)) {
      rate_all(unfinished_.top().parent);
      unfinished_.pop();
      return &spent_.best_first;
    }
    if (open_.empty()) return nullptr;
    return expand_first_of(is_stuck && !novel_.empty() && ++turns_ % 2 == 0 ? novel_ : open_);
  }

  std::uint64_t* expand_first_of(Queue& queue) {
    const float rating = queue.top().rating;
    const std::optional<NodeId> node = take(queue);
    if (!node) return &spent_.best_first;
    if (lookahead_ != nullptr) unasked_.push({rating, *node, 0, 1});
    if (note_estimate(*node, rating))
      descend_from(*node, rating);
    else
      rate_all(*node);
    return &spent_.best_first;
  }

  void descend_from(NodeId node, float rating) {
    low_ = node;
    spent_ = {};
    if (const auto left = rater_.scout().goals_left(state_of(node)))
      note_left(static_cast<double>(*left));
    const auto keep = [&](Move move, float own) { open_.push({own, node, move, move + 1U}); };
    const State before = tree().copy_of(tree().parent(node));
    if (!descent_.begin(state_of(node), before, rating, keep)) unfinished_.push({rating, node});
  }

  void rate_all(NodeId node) {
    places_.resize(rater_.look_from(state_of(node)));
    std::iota(places_.begin(), places_.end(), 0);
    const std::span<const float> ratings = rater_.rate_children(places_);
    for (const std::uint32_t place : places_) {
      const Move move = rater_.scout().move(place);
      const Entry entry{ratings[place], node, move, move + 1U};
      open_.push(entry);
      const std::uint64_t level = mixed(0, std::llround(std::clamp(entry.rating, -1e9F, 1e9F)));
      const auto is_new = [&](std::uint64_t fact) {
        return seen_.insert(mixed(level, fact), true).second;
      };
      if (rater_.has_news(place, is_new)) novel_.push(entry);
    }
  }

  /// Of the best state that has some left: first one, and then twice as many each time.
  std::uint64_t* look_ahead() {
    const auto [rating, node, first, end] = unasked_.top();
    unasked_.pop();
    const std::uint64_t before = lookahead_->work();
    bool has_more = !std::isinf(lookahead_->evaluate(state_of(node)));
    for (std::size_t part = first; has_more && part < end && !goal(); ++part) {
      const std::optional<Plan> plan = lookahead_->lookahead_plan(part);
      has_more = plan.has_value();
      if (!plan || plan->empty()) continue;
      const NodeId last = follow(node, *plan);
      open_.push({rater_.rate(state_of(last)), last});
    }
    if (has_more) unasked_.push({rating, node, end, 2 * end + 1});
    add_work(lookahead_->work() - before);
    return &spent_.lookahead;
  }

  Rater rater_;
  LookaheadHeuristic* lookahead_;
  Descent descent_;  ///< From `low_`, the node with the lowest rating.
  NodeId low_ = 0;
  Accounts spent_;

  Queue next_;  ///< The end of the last way down, which goes first.
  Queue open_;
  Queue novel_;       ///< The children that make something true that is new at their rating.
  Queue unfinished_;  ///< The nodes with children that are not rated.
  Queue unasked_;     ///< In place of moves, an entry has the parts of the goal to ask about next.
  KeyTable<bool> seen_;
  std::size_t turns_ = 0;
  std::vector<std::uint32_t> places_;
};

}  // namespace

std::unique_ptr<SubSearch> downhill_search(const Rules& rules, const Problem& problem, Scout& scout,
                                           Slope slope, LookaheadHeuristic* lookahead) {
  return std::make_unique<DownhillSearch>(rules, problem, scout, slope, lookahead);
}

}  // namespace crtr

#include "search/lazy/sub_search.h"

#include <limits>

namespace crtr {
namespace {

constexpr std::uint64_t kWorkPerChild = 1500;
constexpr float kUnrated = std::numeric_limits<float>::infinity();

}  // namespace

SubSearch::SubSearch(const Rules& rules, const Problem& problem)
    : rules_(rules),
      problem_(problem),
      tree_(problem.start),
      child_(problem.start),
      lowest_(kUnrated) {
  if (rules.is_goal(problem, problem.start)) goal_ = 0;
}

std::optional<NodeId> SubSearch::reach(NodeId parent, Move move) {
  work_ += kWorkPerChild + child_.size() / 2;
  if (!rules_.apply(problem_, state_of(parent), move, child_)) return std::nullopt;
  const auto [node, fresh] = tree_.add(child_, parent, move);
  if (!fresh) return node;
  expanded_.push_back(false);
  was_rated_.push_back(false);
  if (!goal_ && rules_.is_goal(problem_, child_)) goal_ = node;
  return node;
}

std::optional<NodeId> SubSearch::take(Queue& queue) {
  const auto [rating, parent, move, end] = queue.top();
  queue.pop();
  if (move + 1 < end) queue.push({rating, parent, move + 1, end});
  const std::optional<NodeId> node = move < end ? reach(parent, move) : parent;
  if (!node || goal_ || expanded_[*node]) return std::nullopt;
  expanded_[*node] = true;
  ++expanded_count_;
  return node;
}

NodeId SubSearch::follow(NodeId from, const Plan& plan) {
  for (const Move move : plan) from = reach(from, move).value();
  return from;
}

bool SubSearch::note_estimate(NodeId node, float estimate) {
  was_rated_[node] = true;
  if (!(estimate < lowest_)) return false;
  lowest_ = estimate;
  work_at_progress_ = work_;
  return true;
}

void SubSearch::note_left(double left) {
  if (!left_at_first_) left_at_first_ = left;
  if (*left_at_first_ > 0) note_done(1 - left / *left_at_first_);
}

void SubSearch::take_work_of(const Rater& rater) {
  work_ += rater.work() - std::exchange(raters_work_, rater.work());
  evaluated_ = static_cast<std::int64_t>(rater.rated());
  missed_moves_ |= rater.has_missed_moves();
}

void SubSearch::add_work(std::uint64_t work, std::size_t evaluated) {
  work_ += work;
  evaluated_ += static_cast<std::int64_t>(evaluated);
}

}  // namespace crtr

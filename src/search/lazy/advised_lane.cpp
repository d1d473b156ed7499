#include <algorithm>
#include <cmath>

#include "core/key_table.h"
#include "search/lazy/lane.h"

namespace crtr {
namespace {

/// The turns that preferred moves gain when the estimate falls, as in LAMA (Richter and Westphal).
constexpr std::int64_t kBoost = 1000;
/// The estimate is rough, so lead follows lead for a while even if it does not fall.
constexpr std::int64_t kLeadsInARow = 20;
/// Otherwise only one state in so many is worth a lead.
constexpr std::int64_t kStatesPerLead = 8;
constexpr std::size_t kMostLeadsTried = 4;
constexpr std::size_t kMostMoves = 1 << 16;

class AdvisedLane final : public Lane {
 public:
  AdvisedLane(const Domain& domain, const Problem& problem, Adviser& adviser)
      : Lane(domain, problem), adviser_(adviser) {
    all_.queue.push({});
  }

  bool step() override {
    if (all_.queue.empty()) return false;
    Turns* next = &all_;
    for (Turns* other : {&novel_, &preferred_}) {
      if (!other->queue.empty() && other->taken <= next->taken) next = other;
    }
    ++next->taken;
    const bool is_led = !led_.empty();
    if (const auto node = take(is_led ? led_ : next->queue)) {
      const std::uint64_t before = adviser_.work();
      expand(*node, is_led);
      add_work(adviser_.work() - before, 1);
    }
    return true;
  }

  std::size_t bytes() const override {
    return bytes_with(all_.queue.size() + preferred_.queue.size() + novel_.queue.size()) +
           64 * seen_.size();
  }

 private:
  struct Turns {
    Queue queue;
    std::int64_t taken = 0;
  };

  /// A child waits under its parent's estimate.
  void expand(NodeId node, bool is_led) {
    const float estimate = adviser_.look_at(state_of(node));
    if (std::isinf(estimate)) return;
    const bool is_lowest = note_estimate(node, estimate);
    if (is_lowest) preferred_.taken = std::min(all_.taken, novel_.taken) - kBoost;
    const auto moves = static_cast<std::uint32_t>(domain().moves_in(problem(), state_of(node)));
    if (moves == kMostMoves) note_missed_moves();
    if (moves == 0) return;
    all_.queue.push({estimate, node, 0, moves});
    if (is_novel(estimate)) novel_.queue.push({estimate, node, 0, moves});
    for (const Move move : adviser_.preferred())
      preferred_.queue.push({estimate, node, move, move + 1U});
    if (is_lowest) leads_left_ = kLeadsInARow;
    if (is_lowest || (is_led && leads_left_ > 0) || expanded() % kStatesPerLead == 0)
      add_lead(node);
  }

  /// Whether it has a fact that no state with this estimate had (Lipovetzky and Geffner, 2017).
  bool is_novel(float estimate) {
    const std::size_t before = seen_.size();
    const std::uint64_t level = mixed(0, std::llround(estimate));
    for (const std::uint32_t fact : adviser_.facts()) seen_.insert(mixed(level, fact), true);
    add_work(10 * adviser_.facts().size());
    return seen_.size() > before;
  }

  void add_lead(NodeId node) {
    --leads_left_;
    for (std::size_t part = 0; part < kMostLeadsTried; ++part) {
      const std::optional<Plan> lead = adviser_.lead(part);
      if (!lead) return;
      if (!lead->empty()) return led_.push({0, follow(node, *lead)});
    }
  }

  Adviser& adviser_;
  Turns all_, preferred_, novel_;
  Queue led_;  ///< The end of the last lead, which goes first.
  std::int64_t leads_left_ = 0;
  KeyTable<bool> seen_;
};

}  // namespace

std::unique_ptr<Lane> advised_lane(const Domain& domain, const Problem& problem, Adviser& adviser) {
  return std::make_unique<AdvisedLane>(domain, problem, adviser);
}

}  // namespace crtr

#include <algorithm>

#include "core/fail.h"
#include "domains/twin.h"
#include "search/blind.h"

namespace crtr {
namespace {

class WithGoal final : public Twin {
 public:
  WithGoal(std::shared_ptr<const Domain> domain, State goal)
      : Twin(std::move(domain)), goal_(std::move(goal)) {}

  bool is_goal(const Problem& /*problem*/, StateView state) const override {
    return std::ranges::equal(state, goal_);
  }

  /// The original's proofs are about its own goal.
  std::optional<std::string> why_unsolvable(const Problem& /*problem*/) const override {
    return std::nullopt;
  }
  std::optional<Relabelled> relabel(const Problem& /*problem*/, StateView /*goal*/) const override {
    return std::nullopt;
  }

  std::optional<State> goal_state(const Problem& /*problem*/) const override { return goal_; }
  std::optional<Problem> simplify(const Problem& /*problem*/, double /*share*/,
                                  Rng& /*rng*/) const override {
    return std::nullopt;
  }
  std::unique_ptr<Heuristic> plain_heuristic() const override { return make_blind(); }
  std::unique_ptr<Adviser> adviser(const Problem& /*problem*/) const override { return nullptr; }

  void encode_goal(const Problem& problem, std::span<Cell> cells) const override {
    if (goal_.size() != problem.start.size()) fail("the goal has another size than the instance");
    encode(problem, goal_, cells);
  }

  std::shared_ptr<const Domain> encoding_as(const Layout& input) const override {
    std::shared_ptr<const Domain> twin = original().encoding_as(input);
    return twin ? with_goal(std::move(twin), goal_) : nullptr;
  }

 private:
  State goal_;
};

}  // namespace

std::shared_ptr<const Domain> with_goal(std::shared_ptr<const Domain> domain, State goal) {
  return std::make_shared<WithGoal>(std::move(domain), std::move(goal));
}

}  // namespace crtr

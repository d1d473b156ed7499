#include <algorithm>

#include "core/fail.h"
#include "crtr/domain.h"

namespace crtr {
namespace {

/// It has the original's moves, cells and notation, but none of its proofs, generators or guidance,
/// which are about another goal.
class WithGoal final : public Domain {
 public:
  WithGoal(std::shared_ptr<const Domain> original, State goal)
      : original_(std::move(original)), goal_(std::move(goal)) {}

  bool is_goal(const Problem& /*problem*/, StateView state) const override {
    return std::ranges::equal(state, goal_);
  }
  std::optional<State> goal_state(const Problem& /*problem*/) const override { return goal_; }
  void encode_goal(const Problem& problem, std::span<Cell> cells) const override {
    if (goal_.size() != problem.start.size()) fail("the goal has another size than the instance");
    encode(problem, goal_, cells);
  }
  std::shared_ptr<const Domain> encoding_as(const Layout& input) const override {
    std::shared_ptr<const Domain> other = original_->encoding_as(input);
    return other ? with_goal(std::move(other), goal_) : nullptr;
  }

  std::string name() const override { return original_->name(); }
  std::string spec() const override { return original_->spec(); }
  std::string spec_for(const Problem& of) const override { return original_->spec_for(of); }
  std::string rules() const override { return original_->rules(); }

  int move_count(const Problem& problem) const override { return original_->move_count(problem); }
  int moves_in(const Problem& problem, StateView state) const override {
    return original_->moves_in(problem, state);
  }
  bool apply(const Problem& problem, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    return original_->apply(problem, state, move, child);
  }
  void expand(const Problem& problem, StateView state, Successors& out) const override {
    original_->expand(problem, state, out);
  }
  bool has_move_costs() const override { return original_->has_move_costs(); }
  Cost move_cost(const Problem& problem, StateView state, Move move) const override {
    return original_->move_cost(problem, state, move);
  }
  Plan cancel_moves(const Problem& problem, Plan plan) const override {
    return original_->cancel_moves(problem, std::move(plan));
  }

  Layout layout(const Problem& problem) const override { return original_->layout(problem); }
  void encode(const Problem& problem, StateView state, std::span<Cell> cells) const override {
    original_->encode(problem, state, cells);
  }
  std::optional<Cell> padding() const override { return original_->padding(); }
  std::vector<Cell> anchors() const override { return original_->anchors(); }

  void read(Lines& lines, const OnInstance& take) const override { original_->read(lines, take); }
  std::string format(const Problem& problem, StateView state) const override {
    return original_->format(problem, state);
  }
  std::string draw(const Problem& problem, StateView state) const override {
    return original_->draw(problem, state);
  }
  Plan parse_plan(const Problem& problem, std::string_view text) const override {
    return original_->parse_plan(problem, text);
  }
  std::string format_plan(const Problem& problem, const Plan& plan) const override {
    return original_->format_plan(problem, plan);
  }

 private:
  std::shared_ptr<const Domain> original_;
  State goal_;
};

}  // namespace

std::shared_ptr<const Domain> with_goal(std::shared_ptr<const Domain> domain, State goal) {
  return std::make_shared<WithGoal>(std::move(domain), std::move(goal));
}

}  // namespace crtr

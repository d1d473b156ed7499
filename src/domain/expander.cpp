// The expander of a domain that has none of its own.
#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "crtr/domain.h"

namespace crtr {
namespace {

class MoveByMove final : public Expander {
 public:
  MoveByMove(const Domain& domain, const Problem& problem)
      : domain_(domain),
        problem_(problem),
        key_bytes_(problem.start.size() - domain.resource_bytes(problem)) {}

  State start() const override { return problem_.start; }
  std::size_t key_bytes() const override { return key_bytes_; }

  bool dominates(StateView state, StateView other) const override {
    return std::ranges::equal(state.subspan(key_bytes_), other.subspan(key_bytes_)) ||
           domain_.dominates(problem_, state, other);
  }

  void expand(StateView states, Branches& out) const override {
    const std::size_t size = problem_.start.size();
    Successors children;
    for (; !states.empty(); states = states.subspan(size)) {
      const StateView state = states.first(size);
      children.clear();
      domain_.expand(problem_, state, children);
      for (std::size_t i = 0; i < children.count(); ++i)
        add(state, children.moves[i], children.state(i), out);
      out.end_state(children.partial ? 0 : kNoPlan);
    }
  }

 private:
  void add(StateView state, Move move, StateView child, Branches& out) const {
    const Cost bound = domain_.bound(problem_, child);
    if (std::isnan(bound)) fail("a bound must be a number");
    if (bound == kNoPlan) return;
    const std::span<float> row =
        out.add({.cost = domain_.has_move_costs() ? domain_.move_cost(problem_, state, move) : 1,
                 .bound = bound,
                 .estimate = bound,
                 .move = move,
                 .reaches_goal = domain_.is_goal(problem_, child)});
    if (!row.empty()) domain_.features(problem_, state, move, row);
    if (!std::ranges::all_of(row, [](float value) { return std::isfinite(value); }))
      fail("the features of move {} must be finite numbers", move);
    out.children.insert(out.children.end(), child.begin(), child.end());
  }

  const Domain& domain_;
  const Problem& problem_;
  std::size_t key_bytes_;
};

}  // namespace

std::unique_ptr<Expander> Domain::expander(const Problem& problem) const {
  return std::make_unique<MoveByMove>(*this, problem);
}

}  // namespace crtr

#include "pddl/steps/walk.h"

#include <algorithm>

namespace crtr::pddl {
namespace {

constexpr std::uint64_t kWorkPerStep = 60;
constexpr std::uint64_t kWorkPerEffect = 8;
constexpr std::uint64_t kWorkPerUnplainStep = 500;
constexpr std::uint64_t kWorkPerRow = 25;

}  // namespace

Steps steps_of(const Trace& trace) {
  Steps steps;
  for (const Trace::Taken& taken : trace.steps)
    steps.push_back({taken.op->action, taken.op->objects});
  return steps;
}

void Walk::start_at(StateView state) { start_at(state, {}, 0); }

void Walk::start_at(StateView state, const Trace& earlier, std::size_t steps) {
  generator_.stand_at(state);
  trace_.steps.assign(earlier.steps.data(), earlier.steps.data() + steps);
  trace_.flips.assign(earlier.flips.data(),
                      earlier.flips.data() + (steps == 0 ? 0 : trace_.steps.back().end_flip));
  work_ += state.size() / 8 + 2 * steps;
}

void Walk::go_back_to(std::size_t steps) {
  std::vector<Change> changes;
  for (std::size_t step = trace_.steps.size(); step-- > steps;) {
    changes.clear();
    for (const Literal flip : trace_.flips_of(trace_.steps[step]))
      changes.push_back(operators_.meaning(flip ^ 1));
    generator_.advance(changes);
    work_ += kWorkPerStep;
  }
  trace_.keep_first(steps);
}

bool Walk::allows(const Operator& op) const {
  for (const Literal need : op.needs) {
    if (!holds(need)) return false;
  }
  return op.is_possible && (op.is_plain || generator_.meets_precondition(op.step()));
}

bool Walk::take(const Operator& op) {
  if (!allows(op)) return false;
  const auto first = static_cast<std::uint32_t>(trace_.flips.size());
  std::optional<Cost> cost = op.cost;
  if (op.is_plain) {
    for (const Literal effect : op.effects) {
      if (!holds(effect)) trace_.flips.push_back(effect);
    }
    generator_.advance(op.changes);
  } else {
    work_ += kWorkPerUnplainStep;
    cost = generator_.cost_of(op.step());
    if (!cost) return false;
    const std::span<const Change> changes = generator_.changes(op.step());
    for (const Change& change : changes) {
      if (!change.holds_in(generator_.state())) trace_.flips.push_back(operators_.literal(change));
    }
    generator_.advance(changes);
    const auto is_undone = [&](Literal flip) { return !holds(flip); };
    trace_.flips.erase(std::remove_if(trace_.flips.begin() + first, trace_.flips.end(), is_undone),
                       trace_.flips.end());
  }
  work_ += std::max<std::uint64_t>(
      kWorkPerStep, kWorkPerEffect * std::max(op.effects.size(), trace_.flips.size() - first));
  if (!generator_.task().layers.empty())
    work_ += kWorkPerUnplainStep + generator_.state().size() / 8;
  trace_.steps.push_back({&op, *cost, first, static_cast<std::uint32_t>(trace_.flips.size())});
  return true;
}

std::uint64_t Walk::work() const { return work_ + kWorkPerRow * generator_.rows_tried(); }

}  // namespace crtr::pddl

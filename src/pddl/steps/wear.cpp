#include "pddl/steps/wear.h"

#include <algorithm>
#include <cmath>

namespace crtr::pddl {
namespace {

const Measure* scale_of(const ObjectSet& levels, const Measures& measures) {
  const auto found = std::ranges::find_if(measures.all, [&](const Measure& measure) {
    return measure.is_scale() && levels.size() > 0 && measure.has(levels[0]);
  });
  return found == measures.all.end() ? nullptr : &*found;
}

}  // namespace

Wear::Wear(const Task& task, const Shapes& shapes, const Measures& measures)
    : is_tank_(shapes.is_opaque.size()), drains_(shapes.actions.size()) {
  std::vector<bool> has_other_use = shapes.is_opaque;
  for_each_literal(task.statement.goal, [&](const Condition& literal) {
    if (literal.kind == Condition::Kind::atom) has_other_use[literal.atom.symbol] = true;
  });
  for (Id id = 0; id < shapes.actions.size(); ++id) {
    const Shapes::OfAction& shape = shapes.actions[id];
    for (const Shift& shift : shape.shifts) {
      const Id predicate = shift.to->symbol;
      const Measure* scale = scale_of(task.ranges.of_column[predicate][shift.column], measures);
      if (!shape.travel || !shape.is_plain || shape.travel->to == shift.to || scale == nullptr)
        continue;
      drains_[id].push_back(
          {predicate, shift.from->terms[shift.column].id, shift.to->terms[shift.column].id, scale});
      is_tank_[predicate] = true;
    }
    const auto note_use = [&](const Atom& atom) {
      if (std::ranges::count(drains_[id], atom.symbol, &Drain::predicate) == 0)
        has_other_use[atom.symbol] = true;
    };
    for (const Condition* need : shape.needs) {
      if (need->kind == Condition::Kind::atom) note_use(need->atom);
    }
    for (const Effect& effect : task.rules->actions[id].effects) {
      std::ranges::for_each(effect.adds, note_use);
      std::ranges::for_each(effect.deletes, note_use);
    }
  }
  for (Id predicate = 0; predicate < is_tank_.size(); ++predicate)
    is_tank_[predicate] = is_tank_[predicate] && !has_other_use[predicate];
}

Cost Wear::of(Step step) const {
  Cost sum = 0;
  for (const auto& [predicate, before, after, scale] : drains_[step.action]) {
    if (is_tank_[predicate])
      sum += std::abs(scale->heights[step.objects[before]] - scale->heights[step.objects[after]]);
  }
  return sum;
}

}  // namespace crtr::pddl

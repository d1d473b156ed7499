#include "pddl/task.h"

#include <algorithm>

#include "core/fail.h"
#include "core/watch.h"
#include "pddl/successor_generator.h"

namespace crtr::pddl {

Task::Task(std::shared_ptr<const Schema> domain, Statement stated, Packing packing)
    : rules(std::move(domain)),
      statement(std::move(stated)),
      ranges(*rules, statement),
      layout(*rules, statement, ranges, packing),
      symmetry(*rules, statement, ranges),
      most_variables(statement.goal_variables.size()),
      maker_(statement, ranges) {
  for (const Table& table : statement.values)
    values.push_back(&indexes_.of(table, (Columns{1} << (table.width() - 1)) - 1));
  for (const Action& action : rules->actions) add_action(action);
  for (const std::vector<Derivation>& layer : rules->layers) {
    layers.emplace_back();
    for (const Derivation& each : layer) add_derivation(each, each.body, variables_of(each.head));
  }
  goal = maker_.pattern(statement.goal, {}, statement.goal_variables);
  make_start();
}

std::optional<Cost> Task::value_of(Id function, const Object* arguments) const {
  const auto rows = values[function]->find(arguments);
  if (rows.empty()) return std::nullopt;
  return statement.numbers[statement.values[function][rows[0]].back()];
}

void Task::add_action(const Action& action) {
  most_variables = std::max(most_variables, action.variables.size());
  ActionPatterns made{maker_.pattern(action.precondition, action.parameters, action.variables),
                      maker_.pattern(action.precondition, {}, action.variables)};
  for (const Effect& effect : action.effects) {
    made.effects.push_back(maker_.pattern(effect.when, effect.variables, action.variables));
    for (const Charge& charge : effect.charges) made.needs_values |= !charge.functions.empty();
  }
  actions.push_back(std::move(made));
}

/// Outer alternatives and quantifiers are opened up, so that their atoms can bind the head.
void Task::add_derivation(const Derivation& derivation, const Condition& body,
                          std::vector<Id> open) {
  most_variables = std::max(most_variables, derivation.variables.size());
  if (body.kind == Condition::Kind::any || body.kind == Condition::Kind::exists) {
    open.insert(open.end(), body.variables.begin(), body.variables.end());
    for (const Condition& part : body.parts) add_derivation(derivation, part, open);
    return;
  }
  const Condition is_new{.kind = Condition::Kind::atom, .negated = true, .atom = derivation.head};
  layers.back().push_back(
      {&derivation.head,
       maker_.pattern(conjuncts_of(body, {&is_new}), std::move(open), derivation.variables)});
}

void Task::make_start() {
  start.resize(layout.size());
  for (Id predicate = 0; predicate < statement.facts.size(); ++predicate) {
    if (vocabulary().is_fixed(predicate)) continue;
    const Table& facts = statement.facts[predicate];
    for (std::size_t row = 0; row < facts.size(); ++row) {
      check_stop_at(row);
      layout.find(predicate, facts[row].data())->add_to(start);
    }
  }
  within(statement.place, [&] { SuccessorGenerator(*this).derive(start); });
}

}  // namespace crtr::pddl

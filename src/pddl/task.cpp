#include "pddl/task.h"

#include <algorithm>
#include <limits>

#include "core/fail.h"
#include "core/watch.h"
#include "pddl/deriver.h"

namespace crtr::pddl {
namespace {

double mean_value(const Statement& task, Id function) {
  const Table& values = task.values[function];
  double mean = 0;
  for (std::size_t row = 0; row < values.size(); ++row)
    mean += task.numbers[values[row].back()] / static_cast<double>(values.size());
  return mean;
}

}  // namespace

Task::Task(std::shared_ptr<const Schema> domain, Statement stated, Packing packing)
    : rules(std::move(domain)),
      statement(std::move(stated)),
      ranges(*rules, statement),
      layout(*rules, statement, ranges, packing),
      symmetry(*rules, statement, ranges),
      goal_parts(statement, ranges, layout),
      most_variables(statement.goal_variables.size()),
      maker_(statement, ranges) {
  for (Id function = 0; function < statement.values.size(); ++function) {
    for (std::size_t i = 0; i < statement.values[function].size(); ++i) {
      check_stop_at(i / 64);
      const Row row = statement.values[function][i];
      values_.insert(hash_of(row.first(row.size() - 1), function), statement.numbers[row.back()]);
    }
  }
  for (const Action& action : rules->actions) add_action(action);
  for (const std::vector<Derivation>& layer : rules->layers) {
    layers.emplace_back(layer, vocabulary(), maker_);
    for (const Derivation& each : layer)
      most_variables = std::max(most_variables, each.variables.size());
  }
  goal = maker_.pattern(statement.goal, {}, statement.goal_variables);
  make_start();
}

std::optional<Cost> Task::value_of(Id function, const Object* arguments) const {
  const Cost* value =
      values_.find(hash_of({arguments, statement.values[function].width() - 1}, function));
  return value == nullptr ? std::nullopt : std::optional(*value);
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
  within(statement.place, [&] { Deriver(*this).derive(start); });
}

double usual_cost(const Task& task, const Charge& charge) {
  double product = charge.factor;
  for (std::size_t i = 0; i < charge.functions.size(); ++i) {
    const double mean = mean_value(task.statement, charge.functions[i].symbol);
    product *= i + charge.divisors < charge.functions.size() ? mean : 1 / mean;
  }
  return product;
}

double usual_cost(const Task& task) {
  if (!task.statement.counts_costs) return 1;
  double sum = 0;
  for (const Action& action : task.rules->actions) {
    for (const Charge& charge : action.effects[0].charges) sum += usual_cost(task, charge);
  }
  return sum > 0 && sum < std::numeric_limits<float>::max() ? sum / task.rules->actions.size() : 1;
}

}  // namespace crtr::pddl

// Writes plans as people and validators read them, and says what is wrong with one.
#include "core/costs.h"
#include "core/fail.h"
#include "core/watch.h"
#include "pddl/plans.h"
#include "pddl/wording.h"

namespace crtr::pddl {
namespace {

/// The first part of a condition that is false, with the objects that the matcher holds.
std::string false_part(SuccessorGenerator& generator, const Condition& condition,
                       const Variables& variables) {
  const Task& task = generator.task();
  PatternMaker maker(task.statement, task.ranges);
  for (const Condition* part : conjuncts_of(condition)) {
    if (!generator.matcher().has_match(maker.pattern(*part, {}, variables)))
      return shown_condition(task.vocabulary(), *part, variables, generator.matcher().binding());
  }
  return "";
}

}  // namespace

std::string text_of(const Vocabulary& vocabulary, std::string_view name, Row objects) {
  std::string text = '(' + std::string(name);
  for (const Object object : objects) text += ' ' + vocabulary.objects[object].name;
  return text + ')';
}

std::string write_steps(const Task& task, const Steps& steps) {
  std::string text;
  for (const PlanStep& step : steps) {
    if (!text.empty()) text += '\n';
    text += text_of(task.vocabulary(), task.rules->actions[step.action].name, step.objects);
  }
  return text;
}

Verdict judge_steps(SuccessorGenerator& generator, StateView start, const Steps& steps) {
  const Task& task = generator.task();
  Verdict verdict{.length = steps.size()};
  generator.stand_at(start);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    check_stop_at(i);
    const Action& action = task.rules->actions[steps[i].action];
    const bool legal = generator.meets_precondition(steps[i].step());
    const auto cost = legal ? generator.cost_of(steps[i].step()) : std::nullopt;
    verdict.line = steps[i].line;
    if (!cost) {
      verdict.fault = fmt::format(
          "step {}, {}, needs {}", i + 1,
          shown_atom(task.vocabulary(), spelt(action), steps[i].objects),
          legal ? "a value for " + generator.missing_value() + ", which the task does not give"
                : false_part(generator, action.precondition, action.variables));
      verdict.cost = tidy_cost(verdict.cost);
      return verdict;
    }
    verdict.cost += *cost;
    try {
      generator.advance(steps[i].step());
    } catch (const StateIsFull& full) {
      throw ErrorAtLine(steps[i].line, full.what());
    }
  }
  verdict.cost = tidy_cost(verdict.cost);
  if (!generator.is_goal(generator.state())) {
    verdict.fault = "the plan does not end at the goal, which needs " +
                    false_part(generator, task.statement.goal, task.statement.goal_variables);
  }
  return verdict;
}

}  // namespace crtr::pddl

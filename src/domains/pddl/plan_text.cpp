// Plans as people and validators read them.
#include <algorithm>

#include "core/fail.h"
#include "core/watch.h"
#include "domains/pddl/plans.h"
#include "domains/pddl/read/syntax.h"
#include "text/strings.h"

namespace crtr::pddl {
namespace {

PlanStep read_step(const Task& task, std::string_view text) {
  const Vocabulary& vocabulary = task.vocabulary();
  const std::vector<std::string_view> words = split(text, " \t\r");
  if (words.empty()) fail("these brackets are empty");
  const std::optional<Id> id = task.rules->actions.find(words[0]);
  if (!id) fail("the domain has no action {}", quoted(words[0]));
  const Action& action = task.rules->actions[*id];
  if (words.size() - 1 != action.parameters.size()) {
    fail("'{}' takes {}, not {}", action.name, counted(action.parameters.size(), "argument"),
         words.size() - 1);
  }
  PlanStep step{*id};
  for (const std::string_view word : std::span(words).subspan(1))
    step.objects.push_back(
        vocabulary.object_called(word, action.variables[step.objects.size()].type));
  return step;
}

/// Some planners put "3:" before a step, and "[1.0]" after it.
bool is_timing(std::string_view text) {
  return text.find_first_not_of(" \t\r0123456789.:[]") == std::string_view::npos;
}

void read_line(const Task& task, std::string_view line, Steps& steps) {
  while (true) {
    const std::size_t open = line.find('(');
    if (!is_timing(line.substr(0, open))) fail("expected a step such as (action a b)");
    if (open == std::string_view::npos) return;
    const std::size_t close = line.find_first_of("()", open + 1);
    if (close == std::string_view::npos || line[close] == '(')
      fail("a '(' on this line is never closed");
    steps.push_back(read_step(task, line.substr(open + 1, close - open - 1)));
    line.remove_prefix(close + 1);
  }
}

/// The first part of a condition that is false, with the objects that the matcher holds.
std::string false_part(Mover& mover, const Condition& condition, const Variables& variables) {
  const Task& task = mover.task();
  PatternMaker maker(task.statement, task.ranges);
  for (const Condition* part : conjuncts_of(condition)) {
    if (!mover.matcher().has_match(maker.pattern(*part, {}, variables)))
      return text_of(task.vocabulary(), variables, *part, mover.matcher().binding());
  }
  return "";
}

}  // namespace

Steps read_steps(const Task& task, std::string_view text) {
  Steps steps;
  for (std::size_t number = 0; !text.empty(); ++number) {
    check_stop_at(number);
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::size_t before = steps.size();
    try {
      read_line(task, plain_line(line), steps);
    } catch (const Error& error) {
      throw ErrorAtLine(number, error.what());
    }
    for (PlanStep& step : std::span(steps).subspan(before)) step.line = number;
  }
  return steps;
}

std::string write_steps(const Task& task, const Steps& steps) {
  std::string text;
  for (const PlanStep& step : steps) {
    if (!text.empty()) text += '\n';
    text += text_of(task.vocabulary(), task.rules->actions[step.action].name, step.objects);
  }
  return text;
}

Verdict judge_steps(Mover& mover, StateView start, const Steps& steps) {
  const Task& task = mover.task();
  Verdict verdict{.length = steps.size()};
  mover.stand_at(start);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    check_stop_at(i);
    const Action& action = task.rules->actions[steps[i].action];
    const bool legal = mover.meets_precondition(steps[i].step());
    const auto cost = legal ? mover.cost_of(steps[i].step()) : std::nullopt;
    verdict.line = steps[i].line;
    if (!cost) {
      verdict.fault = fmt::format("step {}, {}, needs {}", i + 1,
                                  text_of(task.vocabulary(), action.name, steps[i].objects),
                                  legal ? "a cost that the task does not give"
                                        : false_part(mover, action.precondition, action.variables));
      return verdict;
    }
    verdict.cost += *cost;
    mover.advance(steps[i].step());
  }
  if (!mover.is_goal(mover.state())) {
    verdict.fault = "the plan does not end at the goal, which needs " +
                    false_part(mover, task.statement.goal, task.statement.goal_variables);
  }
  return verdict;
}

}  // namespace crtr::pddl

#include <nlohmann/json.hpp>

#include "answers.h"
#include "console.h"
#include "core/fail.h"
#include "inputs.h"
#include "text/json_size.h"
#include "text/strings.h"

namespace crtr::cli {
namespace {

struct Verdict {
  Status status;
  std::string error;
  std::size_t length = 0;
  std::uint64_t cost = 0;
};

/// The line itself, or its "moves" if it is a line of `solve --json`.
std::string moves_in(const std::string& line) {
  if (!trim(line).starts_with('{')) return line;
  check_json_size(line);
  const auto object = nlohmann::json::parse(line, nullptr, false);
  if (!object.is_object() || !object.contains("moves") || !object["moves"].is_string()) {
    fail("expected a JSON object with a string called moves");
  }
  return object["moves"].get<std::string>();
}

/// Replays one line of the plans at a time.
struct Judge {
  std::shared_ptr<const Domain> domain;
  const std::optional<std::string>& goal;
  const Text& plans;
  bool holds_answers;  ///< Then a line is only moves, even if a move's name starts with a brace.

  Verdict operator()(const Instance& instance, std::size_t line) const {
    if (!instance.error.empty()) return {Status::invalid, instance.error};
    const Problem& problem = instance.problem;
    std::shared_ptr<const Domain> rules = domain;
    try {
      if (goal) rules = with_goal(domain, domain->parse_goal(problem, *goal));
    } catch (const Error& error) {
      return {Status::invalid, fmt::format("instance {}: {}", instance.name, error.what())};
    }
    if (line >= plans.lines.size()) return {Status::gave_up, plans.source + ": no row has this id"};
    Plan plan;
    try {
      const std::string& text = plans.lines[line];
      plan = domain->parse_plan(problem, holds_answers ? text : moves_in(text));
    } catch (const Error& error) {
      return {Status::invalid, plans.at(line, error.what())};
    }
    Verdict verdict{.status = Status::gave_up, .length = plan.size()};
    try {
      verdict.cost = plan_cost(*rules, problem, plan);
      if (!rules->is_goal(problem, end_of(*rules, problem, plan)))
        fail("the plan does not end at the goal");
      verdict.status = Status::solved;
    } catch (const Error& error) {
      verdict.error = plans.at(line, error.what());
    }
    return verdict;
  }
};

/// A blank line is an empty plan only if the count says so.
std::vector<std::size_t> plan_lines(const Text& plans, std::size_t instances) {
  std::vector<std::size_t> lines;
  for (std::size_t line = 0; line < plans.lines.size(); ++line) {
    if (plans.lines.size() == instances || !trim(plans.lines[line]).empty()) lines.push_back(line);
  }
  return lines;
}

}  // namespace

int run_verify(const VerifyOptions& options) {
  if (!options.moves && options.plans.empty())
    fail("give the plans to verify, with --plans or --moves");
  const auto domain = make_domain(options.domain);
  const std::vector<Instance> instances = read_instances(*domain, options.instances);
  Text plans =
      options.moves ? Text::decode("--moves", *options.moves + '\n') : Text::read(options.plans);
  const auto answered = match_answers(plans, instances);
  const std::vector<std::size_t> lines = answered ? *answered : plan_lines(plans, instances.size());
  if (lines.size() < instances.size() ||
      (lines.size() > instances.size() && !options.instances.limit)) {
    fail("{}: there {} {} for {}", plans.source, lines.size() == 1 ? "is" : "are",
         counted(lines.size(), "plan"), counted(instances.size(), "instance"));
  }
  const Judge judge{domain, options.goal, plans, answered.has_value()};
  int status = 0;
  for (std::size_t i = 0; i < instances.size(); ++i) {
    const auto [outcome, error, length, cost] = judge(instances[i], lines[i]);
    const bool correct = outcome == Status::solved;
    if (options.json) {
      nlohmann::ordered_json object{
          {"name", instances[i].name}, {"valid", correct}, {"length", length}, {"cost", cost}};
      if (!correct) object["error"] = error;
      say_json(object);
    } else {
      say(instances[i].name +
          (correct ? ": valid, " + counted(length, "move") : ": not valid: " + error));
    }
    if (outcome == Status::invalid) complain(error);
    if (!correct) status = std::max(status, outcome == Status::invalid ? kBadInput : kUnsolved);
  }
  return status;
}

}  // namespace crtr::cli

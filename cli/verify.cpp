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
  std::size_t length = 0;
  std::string error;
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

Verdict judge(const Domain& domain, const Instance& instance, const Text& plans, std::size_t line) {
  if (!instance.error.empty()) return {Status::invalid, 0, instance.error};
  if (line >= plans.lines.size())
    return {Status::gave_up, 0, plans.source + ": no row has this id"};
  Plan plan;
  try {
    plan = domain.parse_plan(instance.problem, moves_in(plans.lines[line]));
  } catch (const Error& error) {
    return {Status::invalid, 0, plans.at(line, error.what())};
  }
  try {
    if (domain.is_goal(instance.problem, end_of(domain, instance.problem, plan)))
      return {Status::solved, plan.size()};
    return {Status::gave_up, plan.size(), plans.at(line, "the plan does not end at the goal")};
  } catch (const Error& error) {
    return {Status::gave_up, plan.size(), plans.at(line, error.what())};
  }
}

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
    fail("{}: there are {} plans for {} instances", plans.source, lines.size(), instances.size());
  }
  int status = 0;
  for (std::size_t i = 0; i < instances.size(); ++i) {
    const auto [outcome, length, error] = judge(*domain, instances[i], plans, lines[i]);
    const bool correct = outcome == Status::solved;
    if (options.json) {
      nlohmann::ordered_json object{
          {"name", instances[i].name}, {"valid", correct}, {"length", length}};
      if (!correct) object["error"] = error;
      say_json(object);
    } else {
      say(instances[i].name +
          (correct ? fmt::format(": valid, {} moves", length) : ": not valid: " + error));
    }
    if (outcome == Status::invalid) complain(error);
    if (!correct) status = std::max(status, outcome == Status::invalid ? kBadInput : kUnsolved);
  }
  return status;
}

}  // namespace crtr::cli

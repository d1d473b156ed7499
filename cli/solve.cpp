#include "answers.h"
#include "cluster.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "domains/instance_files.h"
#include "inputs.h"
#include "pipeline.h"
#include "results.h"
#include "signals.h"
#include "text/strings.h"
#include "train/choices.h"

namespace crtr::cli {
namespace {

/// Prints results as they come, and keeps the totals.
class Printer {
 public:
  Printer(const Domain& domain, const SolveOptions& options) : domain_(domain), options_(options) {
    if (!options.answers.empty() && domain.name() != "perm")
      fail("--answers is for permutation puzzles");
    if (!options.plans.empty() && !domain.has_file_for_each()) fail("--plans is for PDDL");
  }

  /// Not at the start, so that earlier answers outlive a mistyped name for the instances.
  void begin_answers() {
    if (!options_.answers.empty() && !answers_) answers_ = open_answers(options_.answers);
  }

  void print(const Instance& instance, const Result& result) {
    const bool solved = result.status == Status::solved;
    if (solved && answers_) answers_->add(answer_line(domain_, instance, result.plan));
    if (solved && !options_.plans.empty()) write_plan(instance, result);
    say(options_.json ? json_line(domain_, instance, result) : text_for(instance, result));
    status_ = std::max(status_, judge_result(instance, result));
    ++printed_;
    solved_ += solved ? 1 : 0;
    moves_ += static_cast<double>(result.plan.size());
  }

  /// Returns the exit status.
  int finish() const {
    if (options_.json) return status_;
    const std::string length =
        solved_ > 0 ? fmt::format(", mean length {:.1f}", moves_ / static_cast<double>(solved_))
                    : "";
    say(fmt::format("Solved {} of {} in {:.2f} s{}.", solved_, printed_, clock_.seconds(), length));
    return status_;
  }

 private:
  void write_plan(const Instance& instance, const Result& result) const {
    std::filesystem::path file = options_.plans;
    if (!file.has_filename()) {
      make_folder(file);
      file = plan_file_for(file / instance.name);
    }
    const std::string moves = domain_.format_plan(instance.problem, result.plan);
    write_atomically(file,
                     fmt::format("{}{}; cost = {} ({} cost)\n", moves, moves.empty() ? "" : "\n",
                                 result.cost, domain_.has_move_costs() ? "general" : "unit"));
  }

  std::string text_for(const Instance& instance, const Result& result) const {
    if (result.status == Status::invalid)
      return fmt::format("{}: {}\n", instance.name, coloured("invalid", false));
    const bool solved = result.status == Status::solved;
    const std::string moves = solved ? domain_.format_plan(instance.problem, result.plan) : "";
    const std::string cost =
        domain_.has_move_costs() ? fmt::format(" at a cost of {}", result.cost) : "";
    const std::string verdict = solved
                                    ? "solved in " + counted(result.plan.size(), "move") + cost
                                    : fmt::format("{}: {}", name_of(result.status), result.reason);
    return fmt::format("{}: {} ({}, {} evaluated, {:.3f} s)\n{}\n{}{}", instance.name,
                       coloured(verdict, solved), counted(result.nodes, "node"), result.evaluated,
                       result.seconds, domain_.draw(instance.problem, instance.problem.start),
                       moves, moves.empty() ? "" : "\n");
  }

  const Domain& domain_;
  const SolveOptions& options_;
  std::optional<LineFile> answers_;
  Stopwatch clock_;
  std::size_t printed_ = 0;
  std::size_t solved_ = 0;
  double moves_ = 0;
  int status_ = 0;
};

}  // namespace

int run_solve(const SolveOptions& options) {
  const auto domain = make_domain(options.domain);
  SolverChoices choices = solver_choices(options.solver);
  if (options.improve && choices.seconds.value_or(0) == 0)
    fail("--improve needs --seconds, the time to spend on each instance");
  choices.improve = options.improve;
  if (options.goal)
    choices.goal = [&](const Problem& problem) {
      return domain->parse_goal(problem, *options.goal);
    };
  const auto open = [&](const Problem& example) {
    Model model =
        choose_model(*domain, example, options.solver.model, options.solver.seed, !options.goal);
    if (model.learner == kNoLearner && options.solver.model.empty() && cluster().leads())
      note(fmt::format(
          "No model was given, so a general heuristic guides the search. To learn one: crtr train "
          "{}{} --out DIR",
          domain->spec_for(example), domain->has_file_for_each() ? " --instances FOLDER" : ""));
    return model;
  };
  Solver solver(*domain, open, choices);
  Printer printer(*domain, options);
  std::optional<SignalCatcher> catcher;
  if (options.improve) catcher.emplace();
  Pipeline pipeline(
      {.solver = solver, .on_result = [&](const Instance& instance, const Result& result) {
         printer.print(instance, result);
       }});
  pipeline.run([&](const OnInstance& add) {
    const auto take = [&](Instance instance) {
      printer.begin_answers();
      add(std::move(instance));
    };
    for_each_instance(*domain, options.instances, take, [&] { pipeline.catch_up(); });
  });
  if (caught_signal() != 0) throw Interrupted{};
  return cluster().leads() ? printer.finish() : 0;
}

}  // namespace crtr::cli

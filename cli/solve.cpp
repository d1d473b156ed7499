#include <set>

#include "analysis/plans_page.h"
#include "answers.h"
#include "catalog/shipped_models.h"
#include "cluster.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "crtr/choice.h"
#include "inputs.h"
#include "pddl/pddl.h"
#include "pipeline.h"
#include "plan_files.h"
#include "popf.h"
#include "results.h"
#include "signals.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::cli {
namespace {

/// Prints results as they come, and keeps the totals.
class Printer {
 public:
  Printer(const Domain& domain, const SolveOptions& options) : domain_(domain), options_(options) {
    if (!options.answers.empty() && domain.name() != "perm")
      fail("--answers is for permutation puzzles");
    if (!options.report.empty()) page_.emplace(domain);
  }

  void begin_plans(std::span<const InstanceFile> tasks) {
    if (!options_.plans.empty()) plans_.emplace(options_.plans, tasks);
  }

  /// Not at the start, so that earlier answers outlive a mistyped name for the instances.
  void begin_answers() {
    if (!options_.answers.empty() && !answers_) answers_ = open_answers(options_.answers);
  }

  /// So that a kill loses nothing. A stream gets only the last plan.
  void keep_plan(const Instance& instance, const Result& so_far) {
    if (plans_ && plans_->can_replace(instance))
      plans_->record(domain_, instance, so_far, written_plan(domain_, instance, so_far));
  }

  void print(const Instance& instance, const Result& result) {
    const bool solved = result.status == Status::solved;
    if (solved && answers_) answers_->add(answer_line(domain_, instance, result.plan));
    const std::string moves = written_plan(domain_, instance, result);
    if (plans_) plans_->record(domain_, instance, result, moves);
    say(options_.json    ? json_line(instance, result, moves)
        : is_like_popf() ? as_popf_prints(result, moves)
                         : text_for(instance, result, moves));
    if (page_ && solved)
      page_->add(instance, result.optimal ? "optimal" : "solved", moves, result.cost);
    if (page_ && !solved) page_->add_without_plan(instance, name_of(result.status));
    status_ = std::max(status_, judge_result(instance, result));
    ++printed_;
    solved_ += solved ? 1 : 0;
    sum_ += domain_.optimises() ? result.cost : static_cast<double>(result.length());
  }

  /// Returns the exit status.
  int finish() {
    if (page_) note(std::move(*page_).write(options_.report));
    if (options_.json || is_like_popf()) return status_;
    const std::string mean =
        solved_ > 0 ? fmt::format(", mean {} {:.1f}", domain_.optimises() ? "cost" : "length",
                                  sum_ / static_cast<double>(solved_))
                    : "";
    say(fmt::format("Solved {} of {} in {:.2f} s{}.", solved_, printed_, clock_.seconds(), mean));
    return status_;
  }

 private:
  bool is_like_popf() const { return options_.format == "popf"; }

  std::string text_for(const Instance& instance, const Result& result,
                       const std::string& moves) const {
    const std::string name = shown_name(instance.name);
    if (result.status == Status::invalid)
      return fmt::format("{}: {}\n", name, coloured("invalid", false));
    const bool solved = result.status == Status::solved;
    // A task that was cut short may not even be set up, and would be now for its picture.
    const bool is_drawn = instance.unread.empty() && (solved || !domain_.has_file_for_each());
    const std::string picture =
        is_drawn ? domain_.draw(instance.problem, instance.problem.start) + '\n' : "";
    const std::string cost = domain_.has_move_costs() || result.appraisal
                                 ? cost_in_words(result.cost, makespan_of(result))
                                 : "";
    const char* const proof = domain_.optimises() && result.optimal ? ", which is optimal" : "";
    const std::string verdict = solved
                                    ? "solved in " + counted(result.length(), "move") + cost + proof
                                    : fmt::format("{}: {}", name_of(result.status), result.reason);
    return fmt::format("{}: {} ({}, {} evaluated, {:.3f} s)\n{}{}{}", name,
                       coloured(verdict, solved), counted(result.nodes, "node"), result.evaluated,
                       result.seconds, picture, moves, moves.empty() ? "" : "\n");
  }

  const Domain& domain_;
  const SolveOptions& options_;
  std::optional<LineFile> answers_;
  std::optional<PlanFiles> plans_;
  std::optional<PlansPage> page_;
  Stopwatch clock_;
  std::size_t printed_ = 0;
  std::size_t solved_ = 0;
  double sum_ = 0;  ///< Of the plans' costs where those are what counts, and else of their lengths.
  int status_ = 0;
};

std::string why_no_model(const Domain& domain, const Problem& example) {
  const bool is_task = domain.has_file_for_each();
  return fmt::format("{}. To learn one: crtr train {}{} --out DIR",
                     is_task ? "No model was given, so a general heuristic guides the search"
                     : domain.is_beyond_walks()
                         ? "No model was given, so a method is worked out from the moves"
                         : "No model is shipped for this size, so a hand-written method stands in",
                     domain.spec_for(example), is_task ? " --instances FOLDER" : "");
}

}  // namespace

int run_solve(const SolveOptions& options) {
  StatusLine status(options.solver.seconds.value_or(0));
  SolverChoices choices = solver_choices(options.solver, status);
  choices.reports_stopped = true;
  if (options.improve && choices.seconds.value_or(0) == 0)
    fail("--improve needs --seconds, the time to spend on each instance");
  choices.improve = options.improve;
  if (!options.plans.empty() && domain_name(options.domain) != pddl::kName)
    fail("--plans is for PDDL");
  if (!options.format.empty()) {
    find_choice("format", options.format, std::vector<std::string_view>{"popf"});
    if (domain_name(options.domain) != pddl::kName) fail("--format is for PDDL");
  }
  if (cluster().leads()) set_plan_aside(options.plans);
  const auto domain = make_domain(options.domain);
  if (options.goal)
    choices.goal = [&](const Problem& problem) {
      return domain->parse_goal(problem, *options.goal);
    };
  std::set<std::string> unshipped;
  const auto open = [&](const Problem& example) {
    Model model =
        choose_model(*domain, example, options.solver.model, options.solver.seed, !options.goal);
    if (model.learner == kNoLearner && options.solver.model.empty() && cluster().leads() &&
        unshipped.insert(domain->spec_for(example)).second)
      note(why_no_model(*domain, example));
    return model;
  };
  Printer printer(*domain, options);
  std::optional<Pipeline> pipeline;
  if (options.improve && !options.plans.empty()) {
    choices.on_plan = [&](std::size_t index, const Result& so_far) {
      if (const Instance* task = pipeline->searched(index)) printer.keep_plan(*task, so_far);
    };
  }
  Solver solver(*domain, open, choices);
  std::optional<SignalCatcher> catcher;
  if (options.improve || cluster().count() == 1) catcher.emplace();
  pipeline.emplace(Pipeline::Job{.solver = solver,
                                 .status = status,
                                 .on_result = [&](const Instance& instance, const Result& result) {
                                   printer.print(instance, result);
                                 }});
  pipeline->run([&](const OnInstance& add) {
    const auto take = [&](Instance instance) {
      printer.begin_answers();
      add(std::move(instance));
    };
    const InstanceSource source(*domain, options.instances);
    if (!options.format.empty() && source.files().size() > 1)
      fail("--format popf prints one plan, so it takes one task");
    printer.begin_plans(source.files());
    source.for_each(reading_limits(choices), take, [&] { pipeline->catch_up(); });
  });
  const int exit_status = cluster().leads() ? printer.finish() : 0;
  if (caught_signal() != 0) throw Interrupted{};
  return exit_status;
}

}  // namespace crtr::cli

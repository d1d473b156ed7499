#include <nlohmann/json.hpp>

#include "answers.h"
#include "console.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "inputs.h"

namespace crtr::cli {
namespace {

/// Prints results as they come, and keeps the totals.
class Printer {
 public:
  Printer(const Domain& domain, const SolveOptions& options, std::size_t instances)
      : domain_(domain), json_(options.json), bar_(instances) {
    if (options.answers.empty()) return;
    if (domain.name() != "perm") fail("--answers is for permutation puzzles");
    answers_.emplace(options.answers);
  }

  void print(const Instance& instance, const Result& result) {
    const bool solved = result.status == Status::solved;
    const std::string moves = solved ? domain_.format_plan(instance.problem, result.plan) : "";
    if (solved && answers_) answers_->add(instance.name, moves);
    if (json_) {
      print_json(instance, result, moves);
    } else {
      print_text(instance, result, moves);
    }
    if (result.status == Status::invalid) {
      complain(instance.error.empty() ? fmt::format("instance {}: {}", instance.name, result.reason)
                                      : result.reason);
    }
    bar_.show(++printed_);
    solved_ += solved ? 1 : 0;
    moves_ += static_cast<double>(result.plan.size());
    if (!solved)
      status_ = std::max(status_, result.status == Status::invalid ? kBadInput : kUnsolved);
  }

  /// Returns the exit status.
  int finish() const {
    if (json_) return status_;
    const std::string length =
        solved_ > 0 ? fmt::format(", mean length {:.1f}", moves_ / solved_) : "";
    say(fmt::format("Solved {} of {} in {:.2f} s{}.", solved_, printed_, clock_.seconds(), length));
    return status_;
  }

 private:
  static void print_json(const Instance& instance, const Result& result, const std::string& moves) {
    nlohmann::ordered_json object{{"name", instance.name},
                                  {"status", name_of(result.status)},
                                  {"moves", moves},
                                  {"length", result.plan.size()},
                                  {"nodes", result.nodes},
                                  {"expanded", result.expanded},
                                  {"evaluated", result.evaluated},
                                  {"seconds", result.seconds}};
    if (!result.reason.empty())
      object[result.status == Status::gave_up ? "reason" : "error"] = result.reason;
    say_json(object);
  }

  void print_text(const Instance& instance, const Result& result, const std::string& moves) const {
    if (result.status == Status::invalid)
      return say(fmt::format("{}: {}\n", instance.name, coloured("invalid", false)));
    const std::string verdict = result.status == Status::solved
                                    ? fmt::format("solved in {} moves", result.plan.size())
                                    : fmt::format("{}: {}", name_of(result.status), result.reason);
    say(fmt::format("{}: {} ({} nodes, {} evaluated, {:.3f} s)\n{}\n{}{}", instance.name,
                    coloured(verdict, result.status == Status::solved), result.nodes,
                    result.evaluated, result.seconds,
                    domain_.draw(instance.problem, instance.problem.start), moves,
                    moves.empty() ? "" : "\n"));
  }

  const Domain& domain_;
  bool json_;
  ProgressBar bar_;
  std::optional<AnswerFile> answers_;
  Stopwatch clock_;
  int printed_ = 0;
  int solved_ = 0;
  double moves_ = 0;
  int status_ = 0;
};

}  // namespace

int run_solve(const SolveOptions& options) {
  const auto domain = make_domain(options.domain);
  search_settings({}, options.solver);  // Bad usage is reported even if nothing needs a search.
  const std::vector<Instance> instances = read_instances(*domain, options.instances);

  std::vector<std::optional<Result>> known;
  std::vector<Problem> problems;
  const Problem* example = nullptr;
  for (const Instance& instance : instances) {
    const auto& result = known.emplace_back(result_without_search(*domain, instance));
    if (!result) problems.push_back(instance.problem);
    const bool checks_model =
        !result || (result->status == Status::solved && !options.solver.model.empty());
    if (checks_model && example == nullptr) example = &instance.problem;
  }

  Printer printer(*domain, options, instances.size());
  std::size_t next = 0;
  const auto print_known = [&](bool skip_open) {
    for (; next < instances.size(); ++next) {
      if (const auto& result = known[next]) {
        printer.print(instances[next], *result);
      } else if (!skip_open) {
        return;
      }
    }
  };
  std::optional<Solver> solver;
  try {
    if (example != nullptr)
      solver.emplace(*domain, *example, options.solver, find_model(domain->name(), options.solver));
  } catch (const Error&) {
    print_known(true);
    throw;
  }
  print_known(false);
  if (solver) {
    solve(*domain, problems, solver->heuristic, solver->settings, options.solver.threads,
          [&](std::size_t /*index*/, const Result& result) {
            printer.print(instances[next++], result);
            print_known(false);
          });
  }
  return printer.finish();
}

}  // namespace crtr::cli

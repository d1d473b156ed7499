#include <algorithm>

#include "analysis/report.h"
#include "commands.h"
#include "console.h"
#include "core/fail.h"
#include "crtr/evaluate.h"

namespace crtr::cli {
namespace {

constexpr int kLevels = 200;
constexpr int kBudget = 1000;

Assessment train_and_test(Learner learner, const DemoOptions& options) {
  Recipe recipe = Recipe::load("sokoban", "small", learner);
  recipe.minutes = options.minutes / 2;
  const auto domain = make_domain("sokoban", recipe.domain_parameters);
  const std::string label = learner == Learner::crl ? "CRL" : "CRTR";
  note(fmt::format(
      "\nTraining {} on generated Sokoban levels, with {} from each trajectory", label,
      learner == Learner::crl ? "one pair" : fmt::format("{} pairs", recipe.repetition)));
  const RunOptions run{.folder = std::filesystem::path(options.out) / name_of(learner),
                       .overwrite = true,
                       .threads = options.threads};
  watch_training(run, [&](const RunOptions& watched) { return train(*domain, recipe, watched); });
  Assessment assessment = assess(run.folder);
  assessment.label = label;
  add_trial(assessment, {.name = "best-first", .budget = kBudget, .count = kLevels},
            options.threads);
  return assessment;
}

void show_a_solution(const TrialResults& trial) {
  const auto solved = std::ranges::find(trial.results, Status::solved, &Result::status);
  if (solved == trial.results.end()) return;
  const Problem& level = trial.problems[solved - trial.results.begin()];
  say(fmt::format("\nCRTR solves this level in {} moves, after {} nodes:\n\n{}\n\n{}",
                  solved->plan.size(), solved->nodes, trial.domain->draw(level, level.start),
                  trial.domain->format_plan(level, solved->plan)));
}

}  // namespace

int run_demo(const DemoOptions& options) {
  std::vector<Assessment> runs;
  for (const Learner learner : {Learner::crl, Learner::crtr})
    runs.push_back(train_and_test(learner, options));

  say(fmt::format("\nOn {} fresh levels:\n\n        Spearman   Solved within {} nodes", kLevels,
                  kBudget));
  for (const Assessment& run : runs) {
    say(fmt::format("{:<8}{:<11.3f}{:.3f}", run.label, run.spearman.value_or(0),
                    solved_share(run.trials[0].results, kBudget)));
  }
  show_a_solution(runs.back().trials[0]);

  const std::filesystem::path out(options.out);
  write_page({"CRL and CRTR on Sokoban",
              "With one pair from each trajectory, CRL can match states by their walls. CRTR takes "
              "several, "
              "so it has to learn how far apart they are.",
              {report_on(runs[0].model.domain, runs)}},
             out / "report.html");
  say(fmt::format("\nReport: {}\nYour own levels: crtr solve sokoban FILE --model {}",
                  (out / "report.html").string(), (out / "crtr").string()));
  return 0;
}

}  // namespace crtr::cli

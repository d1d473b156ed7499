#include <algorithm>
#include <array>

#include "analysis/report.h"
#include "commands.h"
#include "console.h"
#include "core/fail.h"
#include "crtr/solver.h"
#include "training_display.h"

namespace crtr::cli {
namespace {

constexpr int kLevels = 200;
constexpr int kBudget = 1000;

struct Contender {
  const char* label;
  const char* folder;
  const char* recipe;
  Learner learner;
  double share_of_time;
  const char* idea;
};

constexpr std::array kContenders{
    Contender{"CRL", "crl", "small", Learner::crl, 5. / 12, "one pair from each trajectory"},
    Contender{"CRTR", "crtr", "small", Learner::crtr, 5. / 12,
              "several pairs from each trajectory"},
    Contender{"CRTR+", "crtr-plus", "fast", Learner::crtr, 2. / 12,
              "windows, symmetry, ranking and sibling negatives"},
};

Assessment train_and_test(const Contender& contender, const DemoOptions& options) {
  Recipe recipe = Recipe::load("sokoban", contender.recipe, contender.learner);
  recipe.minutes = options.minutes * contender.share_of_time;
  recipe.domain_parameters = Recipe::load("sokoban", "small").domain_parameters;
  const auto domain = make_domain("sokoban", recipe.domain_parameters);
  const std::string label = contender.label;
  note(fmt::format("\nTraining {} on generated Sokoban levels, with {}", label, contender.idea));
  const RunOptions run{.folder = std::filesystem::path(options.out) / contender.folder,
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
  say(fmt::format("\nCRTR+ solves this level in {} moves, after {} nodes:\n\n{}\n\n{}",
                  solved->plan.size(), solved->nodes, trial.domain->draw(level, level.start),
                  trial.domain->format_plan(level, solved->plan)));
}

}  // namespace

int run_demo(const DemoOptions& options) {
  std::vector<Assessment> runs;
  runs.reserve(kContenders.size());
  for (const Contender& contender : kContenders) runs.push_back(train_and_test(contender, options));

  say(fmt::format("\nOn {} fresh levels:\n\n        Spearman   Solved within {} nodes", kLevels,
                  kBudget));
  for (const Assessment& run : runs) {
    say(fmt::format("{:<8}{:<11.3f}{:.3f}", run.label, run.spearman.value_or(0),
                    Figures(kBudget, run.trials[0].results).solved().at(kBudget)));
  }
  show_a_solution(runs.back().trials[0]);

  const std::filesystem::path out(options.out);
  write_page({"CRL and CRTR on Sokoban",
              "With one pair from each trajectory, CRL can match states by their walls. CRTR takes "
              "several, so it has to learn how far apart they are. CRTR+ adds windows, symmetry, "
              "ranking and sibling negatives.",
              {report_on(runs[0].model.domain, runs)}},
             out / "report.html");
  say(fmt::format("\nReport: {}\nYour own levels: crtr solve sokoban FILE --model {}",
                  (out / "report.html").string(), (out / kContenders.back().folder).string()));
  return 0;
}

}  // namespace crtr::cli

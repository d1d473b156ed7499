#include "analysis/replay.h"

#include <fmt/format.h>

#include "text/strings.h"

namespace crtr {
namespace {

/// The user's name for each kind of cell, where rules from a file write a state as one word a cell.
std::vector<std::string> labels_of(const Domain& domain, const Problem& problem) {
  const Layout layout = domain.layout(problem);
  const std::string text = domain.format(problem, problem.start);
  const std::vector<std::string_view> words = split(text, " ");
  if (domain.rules().empty() || words.size() != layout.size()) return {};
  std::vector<Cell> cells(layout.size());
  domain.encode(problem, problem.start, cells);
  std::vector<std::string> labels(layout.categories);
  for (std::size_t i = 0; i < cells.size(); ++i) labels[cells[i]] = words[i];
  return labels;
}

}  // namespace

nlohmann::json replay_of(const std::string& label, const TrialResults& trial, std::size_t index) {
  // The page draws the usual cells, whichever the network read.
  const auto plain =
      trial.domain->rules().empty() ? make_domain(trial.domain->name()) : trial.domain;
  const Domain& domain = *plain;
  const Problem& problem = trial.problems[index];
  const Plan& plan = trial.results[index].plan;
  const Layout layout = domain.layout(problem);
  std::vector<std::vector<Cell>> frames;
  for (const State& state : replay(domain, problem, plan))
    domain.encode(problem, state, frames.emplace_back(layout.size()));
  return {{"title", fmt::format("Replay: {}, {}, instance {}", label, trial.trial.name, index + 1)},
          {"domain", domain.name()},
          {"rows", layout.rows},
          {"cols", layout.cols},
          {"frames", frames},
          {"labels", labels_of(domain, problem)},
          {"moves", domain.format_plan(problem, plan)}};
}

}  // namespace crtr

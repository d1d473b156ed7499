#include "analysis/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/embedding_map.h"
#include "analysis/replay.h"
#include "crtr/solver.h"

namespace crtr {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostMaps = 6;
constexpr std::size_t kReplays = 3;
constexpr std::size_t kLongestReplay = 400;
constexpr std::size_t kLengthBins = 20;

/// The seeds of one variant.
struct Group {
  std::string label;
  std::vector<const Assessment*> runs;

  /// Mean, low and high over the seeds where `measure` has a value, kept within [least, most].
  template <class Measure>
  std::array<Json, 3> summary(const Measure& measure, double least = 0,
                              double most = HUGE_VAL) const {
    std::vector<double> values;
    for (const Assessment* run : runs) {
      if (const std::optional<double> value = measure(*run)) values.push_back(*value);
    }
    if (values.empty()) return {};
    const auto [mean, half_width] = interval_of(values);
    if (values.size() == 1) return {mean};
    return {mean, std::max(least, mean - half_width), std::min(most, mean + half_width)};
  }

  std::array<Json, 3> solved(std::size_t trial, std::int64_t budget) const {
    return summary(
        [&](const Assessment& run) {
          return Figures(budget, run.trials[trial].results).solved().at(budget);
        },
        0, 1);
  }
};

class Reporter {
 public:
  Reporter(std::span<const Assessment> runs, std::span<const Published> published)
      : first_(runs[0]), published_(published) {
    for (const Assessment& run : runs) {
      const auto found = std::ranges::find(groups_, run.label, &Group::label);
      (found == groups_.end() ? groups_.emplace_back(run.label) : *found).runs.push_back(&run);
    }
  }

  Section section(std::string title) const {
    Section all{std::move(title),
                {training_table(), solving_table(), history("accuracy", "Training accuracy"),
                 history("spearman", "Spearman correlation")}};
    if (first_.model.architecture.input.of_moves)
      all.charts.push_back(history("mean_cost", "Cost of the plans in validation"));
    for (std::size_t trial = 0; trial < first_.trials.size(); ++trial)
      all.charts.push_back(solve_rates(trial));
    for (std::size_t trial = 0; trial < first_.trials.size(); ++trial)
      all.charts.push_back(plan_lengths(trial));
    std::size_t maps = 0;
    for (const Group& group : groups_) {
      const bool embeds = group.runs[0]->model.architecture.gives_embedding();
      if (embeds && maps++ < kMostMaps) all.charts.push_back(map_of(*group.runs[0]));
    }
    all.replays = replays();
    return all;
  }

 private:
  Json published(const Group& group, std::string_view trial, std::string_view measure,
                 std::int64_t budget) const {
    const auto found = std::ranges::find_if(published_, [&](const Published& figure) {
      return figure.label == group.label && figure.trial == trial && figure.measure == measure &&
             figure.budget == budget;
    });
    return found == published_.end() ? Json() : Json(found->value);
  }

  Chart training_table() const {
    Chart chart{
        "table",
        "Training",
        {"run", "seeds", "steps", "seconds", "Spearman", "95% low", "95% high", "published"}};
    for (const Group& group : groups_) {
      const auto steps =
          group.summary([](auto& run) { return static_cast<double>(run.model.steps); });
      const auto seconds = group.summary([](auto& run) { return run.model.train_seconds; });
      const auto [mean, low, high] = group.summary([](auto& run) { return run.spearman; }, -1, 1);
      chart.rows.push_back({group.label, group.runs.size(), std::lround(steps[0].get<double>()),
                            seconds[0], mean, low, high, published(group, "", "spearman", 0)});
    }
    return chart;
  }

  /// The trial's own budget, and those that the paper reports.
  std::vector<std::int64_t> table_budgets(const Trial& trial) const {
    std::vector budgets{trial.budget};
    for (const Published& figure : published_) {
      if (figure.trial == trial.name && figure.measure == "solved" && figure.budget < trial.budget)
        budgets.push_back(figure.budget);
    }
    std::ranges::sort(budgets);
    budgets.erase(std::ranges::unique(budgets).begin(), budgets.end());
    return budgets;
  }

  Chart solving_table() const {
    Chart chart{"table",
                "Solving",
                {"trial", "run", "instances", "budget", "solved", "95% low", "95% high",
                 "published", "mean evaluated", "mean length", "published length"}};
    for (std::size_t index = 0; index < first_.trials.size(); ++index) {
      const Trial& trial = first_.trials[index].trial;
      for (const Group& group : groups_) {
        const auto length = group.summary(
            [&](auto& run) { return Figures(0, run.trials[index].results).mean_length(); });
        const auto evaluated = group.summary(
            [&](auto& run) { return Figures(0, run.trials[index].results).mean_evaluated(); });
        for (const std::int64_t budget : table_budgets(trial)) {
          const auto [mean, low, high] = group.solved(index, budget);
          const bool whole = budget == trial.budget;
          chart.rows.push_back({trial.name, group.label, trial.count, budget, mean, low, high,
                                published(group, trial.name, "solved", budget),
                                whole ? evaluated[0] : Json(), whole ? length[0] : Json(),
                                whole ? published(group, trial.name, "length", 0) : Json()});
        }
      }
    }
    return chart;
  }

  Chart history(const std::string& metric, const std::string& title) const {
    Chart chart{"lines", title, {"run", "part", "seconds", metric}};
    for (const Group& group : groups_) {
      for (std::size_t seed = 0; seed < group.runs.size(); ++seed) {
        for (const auto& metrics : group.runs[seed]->history) {
          if (!metrics.contains(metric) || !metrics.contains("seconds")) continue;
          chart.rows.push_back({group.label, fmt::format("run {}", seed + 1), metrics.at("seconds"),
                                metrics.at(metric)});
        }
      }
    }
    return chart;
  }

  Chart solve_rates(std::size_t index) const {
    const Trial& trial = first_.trials[index].trial;
    Chart chart{"lines",
                "Solve rate: " + trial.name,
                {"run", "part", "node budget", "solved", "low", "high"},
                {},
                true};
    for (const Group& group : groups_) {
      for (const auto& [budget, ignored] : Figures(trial.budget).solved()) {
        const auto [mean, low, high] = group.solved(index, budget);
        chart.rows.push_back({group.label, "measured", budget, mean, low, high});
        if (const Json theirs = published(group, trial.name, "solved", budget); !theirs.is_null()) {
          chart.rows.push_back({group.label, "published", budget, theirs, nullptr, nullptr});
        }
      }
    }
    return chart;
  }

  Chart plan_lengths(std::size_t index) const {
    std::vector<std::pair<std::string, std::vector<std::size_t>>> series;
    for (const Group& group : groups_) {
      std::vector<std::size_t> lengths;
      for (const Assessment* run : group.runs) {
        for (const Result& result : run->trials[index].results) {
          if (result.status == Status::solved) lengths.push_back(result.plan.size());
        }
      }
      if (!lengths.empty()) series.emplace_back(group.label, std::move(lengths));
    }
    Chart chart{"lines",
                "Plan lengths: " + first_.trials[index].trial.name,
                {"run", "part", "moves", "share"}};
    if (series.empty()) return chart;
    auto& demonstrated = series.emplace_back("training data", 0).second;
    for (std::size_t episode = 0; episode < first_.trajectories.count(); ++episode)
      demonstrated.push_back(first_.trajectories.length(episode) - 1);

    std::size_t longest = 0;
    for (const auto& [label, lengths] : series)
      longest = std::max(longest, std::ranges::max(lengths));
    const std::size_t width = longest / kLengthBins + 1;
    for (const auto& [label, lengths] : series) {
      std::vector<double> shares(longest / width + 1);
      for (const std::size_t length : lengths)
        shares[length / width] += 1 / static_cast<double>(lengths.size());
      for (std::size_t bin = 0; bin < shares.size(); ++bin) {
        chart.rows.push_back(
            {label, fmt::format("bins of {}", width), bin * width + width / 2, shares[bin]});
      }
    }
    return chart;
  }

  static Chart map_of(const Assessment& run) {
    const Json rows = run.trajectories.count() > 0 ? embedding_map(run.model, run.trajectories)
                                                   : read_embedding_map(run.model, run.folder);
    return {"scatter",
            "t-SNE: " + run.label,
            {"trajectory", "step", "time", "x", "y"},
            rows.get<std::vector<Json>>()};
  }

  /// From the earliest trial that has solutions, by the run that solved most of it.
  std::vector<Json> replays() const {
    std::vector<Json> chosen;
    for (std::size_t index = 0; index < first_.trials.size(); ++index) {
      const std::int64_t budget = first_.trials[index].trial.budget;
      const Group& best = *std::ranges::max_element(
          groups_, {}, [&](const Group& group) { return group.solved(index, budget)[0]; });
      const TrialResults& trial = best.runs[0]->trials[index];
      for (std::size_t i = 0; i < trial.results.size() && chosen.size() < kReplays; ++i) {
        const std::size_t length = trial.results[i].plan.size();
        if (length > 0 && length <= kLongestReplay)
          chosen.push_back(replay_of(best.label, trial, i));
      }
    }
    return chosen;
  }

  const Assessment& first_;
  std::span<const Published> published_;
  std::vector<Group> groups_;
};

}  // namespace

Interval interval_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  if (values.size() < 2) return {mean, 0};
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  // Student's t at 97.5%, by degrees of freedom; past the table its expansion is within 0.005.
  constexpr std::array kStudent{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
  const double freedom = count - 1;
  const double student = values.size() - 2 < kStudent.size()
                             ? kStudent.at(values.size() - 2)
                             : 1.96 + 2.372 / freedom + 2.823 / (freedom * freedom);
  return {mean, student * std::sqrt(squares / freedom / count)};
}

Section report_on(std::string title, std::span<const Assessment> runs,
                  std::span<const Published> published) {
  return Reporter(runs, published).section(std::move(title));
}

}  // namespace crtr

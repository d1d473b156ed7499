#include "solve/data_evaluation.h"

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "crtr/evaluate.h"
#include "migrate/models.h"
#include "progress/comparison.h"
#include "progress/tasks.h"
#include "solve/held_out.h"

namespace crtr {
namespace {

using Json = nlohmann::ordered_json;
using progress::those_of;

constexpr std::size_t kMostCompared = 200;

/// What `eval` measures unless it is asked for all, and its name.
std::pair<Dataset, std::string_view> choose_split(const Model& model, const Dataset& data,
                                                  const std::optional<Acquaintance>& known) {
  if (known && !known->held_out.empty()) return {data.select(known->held_out), "held_out"};
  if (!known && migrate::has_kept_steps(model, data)) {
    fail(
        "the model was trained on some of these episodes, and is too old to tell which it held out "
        "now that the data has changed; give the data as it was or the run's held-out.npz, or add "
        "--all-episodes");
  }
  const Dataset unseen = known ? data.select(known->others) : data;
  if (unseen.count() == 0)
    fail("the model was trained on all of these episodes; to measure them, add --all-episodes");
  const Dataset marked = those_of(unseen, [&](std::size_t episode) {
    return unseen.provenance() != nullptr &&
           unseen.provenance()->episodes[unseen.number(episode)].held_out.value_or(false);
  });
  if (marked.count() > 0) return {marked, "valid"};
  return {unseen, unseen.count() < data.count() ? "unseen" : "all"};
}

/// A failure's progress should not follow time.
Dataset without_failures(const Dataset& data) {
  return those_of(data, [&](std::size_t episode) {
    const Provenance* known = data.provenance();
    return data.length(episode) > 1 &&
           (known == nullptr || known->episodes[data.number(episode)].success.value_or(true));
  });
}

void add_progress(const Model& model, const Dataset* demonstrations, const Dataset& measured,
                  Json& figures) {
  const progress::References references(model);
  const Dataset episodes = those_of(measured, [&](std::size_t episode) {
    return references.find(progress::task_of(measured, episode)) != nullptr;
  });
  if (episodes.count() < measured.count())
    figures["of_unknown_tasks"] = measured.count() - episodes.count();
  const Dataset compared = progress::thinned(without_failures(episodes), kMostCompared, SIZE_MAX);
  if (compared.count() > 0) {
    const progress::Correlations own = progress::correlate(model, compared);
    const progress::Baselines simple = progress::baselines(model, demonstrations, compared);
    figures["compared_episodes"] = compared.count();
    figures["progress_spearman"] = own.progress;
    figures["unsmoothed_spearman"] = own.unsmoothed;
    figures["ridge_spearman"] = simple.ridge;
    figures["nearest_spearman"] = simple.nearest;
    figures["backwards_spearman"] = own.backwards;
    figures["backwards_progress"] = own.backwards_end;
    ProgressMeter meter(model);
    const Dataset passed = those_of(compared, [&](std::size_t episode) {
      return meter.measure(compared, episode).success >= 0.5;
    });
    figures["passed_episodes"] = passed.count();
    if (passed.count() > 0)
      figures["passed_spearman"] = progress::correlate(model, passed).progress;
  }
  if (const auto told = progress::separate(model, demonstrations, episodes)) {
    figures["success_auroc"] = told->success;
    figures["nearest_end_auroc"] = told->nearest_end;
  }
}

}  // namespace

Json evaluate_on_data(const Model& model, const Dataset& data, bool all,
                      const SolverChoices& choices, const Peers& peers) {
  Estimator estimator(model, choices.precision_over(Precision::fp32), choices.device, choices.gpu);
  const std::optional<Acquaintance> known = recognise(model, data);
  const auto [episodes, split] =
      all ? std::pair(data, std::string_view("all")) : choose_split(model, data, known);
  Json figures{{"learner", model.learner}, {"split", split}, {"episodes", episodes.count()}};
  if (known) {
    figures["trained_on_episodes"] = known->trained_on.size();
    figures["new_episodes"] = known->others.size();
  }
  figures["spearman"] = mean_spearman(estimator, episodes, peers);
  if (!peers.leads()) return figures;
  const Model whole = migrate::with_reference(model, data);
  if (whole.reference.empty()) return figures;
  // With only a few of the demonstrations, the baselines would be too easy to beat.
  const Dataset seen = data.select(known.value_or(Acquaintance{}).trained_on);
  const bool has_most = 2 * seen.count() > model.fingerprints.trained_on.size();
  add_progress(whole, has_most ? &seen : nullptr, episodes, figures);
  return figures;
}

}  // namespace crtr

#include "solve/data_evaluation.h"

#include <nlohmann/json.hpp>

#include "crtr/evaluate.h"
#include "progress/comparison.h"
#include "progress/survey.h"

namespace crtr {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMostCompared = 200;

template <class Wanted>
Dataset those_of(const Dataset& data, const Wanted& wanted) {
  std::vector<std::size_t> episodes;
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    if (wanted(episode)) episodes.push_back(episode);
  }
  return data.select(episodes);
}

/// The episodes that `model` learnt from, if `data` is what it was given.
std::optional<Dataset> trained_on(const Model& model, const Dataset& data) {
  if (model.data_checksum != checksum(data)) return std::nullopt;
  Dataset seen = those_of(data, [&](std::size_t episode) {
    return data.length(episode) > 1 && !std::ranges::binary_search(model.held_out, episode);
  });
  return seen.count() > 0 ? std::optional(std::move(seen)) : std::nullopt;
}

/// A failure's progress should not follow time.
Dataset without_failures(const Dataset& data) {
  return those_of(data, [&](std::size_t episode) {
    const Provenance* known = data.provenance();
    return data.length(episode) > 1 &&
           (known == nullptr || known->episodes[data.number(episode)].success.value_or(true));
  });
}

void add_progress(const Model& model, const Dataset* demonstrations, const Dataset& episodes,
                  Json& figures) {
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
  }
  if (const auto told = progress::separate(model, demonstrations, episodes)) {
    figures["success_auroc"] = told->success;
    figures["nearest_end_auroc"] = told->nearest_end;
  }
}

}  // namespace

Model with_reference(Model model, const Dataset& data) {
  if (!model.reference.empty() || !progress::takes_reference(model.architecture)) return model;
  if (const std::optional<Dataset> seen = trained_on(model, data))
    model.reference = progress::Survey(model, *seen).reference_for(model);
  return model;
}

Json evaluate_on_data(const Model& model, const Dataset& data, bool all,
                      const SolverChoices& choices, const Peers& peers) {
  Estimator estimator(model, choices.precision_over(Precision::fp32), choices.device, choices.gpu);
  Dataset episodes = data;
  const bool held_out = !all && keep_held_out(model, episodes);
  Json figures{{"learner", model.learner},
               {"split", held_out ? "held_out" : "all"},
               {"episodes", episodes.count()},
               {"spearman", mean_spearman(estimator, episodes, peers)}};
  if (!peers.leads()) return figures;
  const Model whole = with_reference(model, data);
  if (whole.reference.empty()) return figures;
  const std::optional<Dataset> seen = trained_on(model, data);
  add_progress(whole, seen ? &*seen : nullptr, episodes, figures);
  return figures;
}

}  // namespace crtr

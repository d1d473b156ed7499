#include "crtr/solver.h"

namespace crtr {

SearchSettings SolverChoices::settings_over(const SearchSettings& stored) const {
  constexpr std::int64_t kLargestBudget = 4'000'000'000;
  // The weight of an anytime search was fitted to its model.
  const bool is_stored = search == Algorithm::anytime && stored.algorithm == Algorithm::anytime;
  SearchSettings settings = search && !is_stored ? SearchSettings::defaults_for(*search) : stored;
  settings.greedy_rule = greedy_rule.value_or(settings.greedy_rule);
  settings.seconds = seconds.value_or(0);
  settings.budget = budget.value_or(settings.seconds > 0 ? kLargestBudget : settings.budget);
  settings.top_k = top_k.value_or(settings.top_k);
  settings.weight = weight.value_or(settings.weight);
  settings.width = width.value_or(settings.width);
  settings.memory_mb = memory_mb.value_or(settings.memory_mb);
  settings.shorten = shorten.value_or(settings.shorten);
  settings.improve = improve;
  settings.detours = detours;
  settings.retention = retention.value_or(settings.retention);
  settings.noise = noise;
  settings.seed = seed;
  settings.check();
  return settings;
}

Precision SolverChoices::precision_over(Precision stored) const {
  return precision.value_or(device == Device::cpu ? stored : Precision::fp32);
}

}  // namespace crtr

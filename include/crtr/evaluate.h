#pragma once

#include <map>
#include <optional>
#include <span>

#include "crtr/estimator.h"
#include "crtr/peers.h"
#include "crtr/search.h"

namespace crtr {

/// Spearman's rank correlation, with mean ranks for ties. It is 0 if either side is constant.
double spearman(std::span<const float> first, std::span<const float> second);

/// The correlation between the distance to an episode's last step and the steps left, averaged over
/// the episodes of two steps or more. Peers take turns of the episodes, and all get the result.
double mean_spearman(Estimator& estimator, const Dataset& data,
                     const Peers& peers = Peers::alone());
double mean_spearman(Estimator& estimator, const Trajectories& trajectories);

/// Fits the map from a model's distance to the steps left in `trajectories`.
Calibration calibrate(Estimator& estimator, const Trajectories& trajectories);
/// The same on generated demonstrations, measured to the goal that search will ask about.
Calibration calibrate(Estimator& estimator, const Domain& domain, std::uint64_t seed);

/// The share of `results` that are solved with at most `budget` nodes.
double solved_share(std::span<const Result> results, std::int64_t budget);

/// The share solved at 10, 20, 50, 100, ... nodes and the paper's budgets, up to `budget`.
std::map<std::int64_t, double> solve_curve(std::span<const Result> results, std::int64_t budget);

/// Of the plans found, if there are any.
std::optional<double> mean_length(std::span<const Result> results);

/// The mean of a count, such as `&Result::nodes`, over all results.
double mean_of(std::span<const Result> results, std::int64_t Result::* count);

/// Tells whether a model was trained on these trajectories.
std::uint32_t checksum(const Dataset& data);

/// If `data` has episodes that `model` was kept from in training, drops all the others, and returns
/// true.
bool keep_held_out(const Model& model, Dataset& data);

}  // namespace crtr

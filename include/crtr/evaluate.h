#pragma once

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

/// Fits the map from a model's distance to the cost that is left, on generated demonstrations.
Calibration calibrate(Estimator& estimator, const Domain& domain, std::uint64_t seed);

/// Tells whether a model was trained on these trajectories.
std::uint32_t checksum(const Dataset& data);

}  // namespace crtr

#include <cmath>

#include "crtr/evaluate.h"
#include "io/bytes.h"
#include "solve/ranks.h"

namespace crtr {
namespace {

/// Ranks less their mean.
std::vector<double> centred_ranks(std::span<const float> values) {
  const std::vector<std::size_t> order = order_of(values);
  std::vector<double> ranks(values.size());
  for (std::size_t first = 0; first < order.size();) {
    std::size_t end = first + 1;
    while (end < order.size() && values[order[end]] == values[order[first]]) ++end;
    const double rank = (static_cast<double>(first + end) - static_cast<double>(order.size())) / 2;
    for (; first < end; ++first) ranks[order[first]] = rank;
  }
  return ranks;
}

std::vector<float> distances_of(Estimator& estimator, const Dataset& data, std::size_t episode) {
  std::vector<float> distances;
  estimator.distances_to_end(data, episode,
                             [&](const Observations& /*steps*/, std::span<const float> piece) {
                               distances.insert(distances.end(), piece.begin(), piece.end());
                             });
  return distances;
}

}  // namespace

double spearman(std::span<const float> first, std::span<const float> second) {
  const auto dot = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const std::vector<double> a = centred_ranks(first);
  const std::vector<double> b = centred_ranks(second);
  const double spread = std::sqrt(dot(a, a) * dot(b, b));
  return spread > 0 ? dot(a, b) / spread : 0;
}

double mean_spearman(Estimator& estimator, const Dataset& data, const Peers& peers) {
  struct Sum {
    double total = 0;
    double count = 0;
  } own, all;
  for (std::size_t episode = peers.rank(); episode < data.count(); episode += peers.count()) {
    const std::vector<float> distances = distances_of(estimator, data, episode);
    if (distances.size() < 2) continue;
    std::vector<float> steps(distances.size());
    std::iota(steps.rbegin(), steps.rend(), 0);
    own = {own.total + spearman(distances, steps), own.count + 1};
  }
  for (const std::string& bytes : peers.gather(bytes_of<Sum>({&own, 1}))) {
    const auto part = number_at<Sum>(bytes, 0);
    all = {all.total + part.total, all.count + part.count};
  }
  return all.total / std::max(all.count, 1.0);
}

double mean_spearman(Estimator& estimator, const Trajectories& trajectories) {
  return mean_spearman(estimator, Dataset::view(trajectories));
}

}  // namespace crtr

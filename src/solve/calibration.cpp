#include "solve/calibration.h"

#include <cmath>

#include "core/watch.h"
#include "crtr/evaluate.h"
#include "solve/ranks.h"

namespace crtr {
namespace {

constexpr std::size_t kCalibrationBins = 16;

struct Bin {
  double distances = 0;
  double steps = 0;
  double count = 0;

  float mean_distance() const { return static_cast<float>(distances / count); }
  float mean_steps() const { return static_cast<float>(steps / count); }
  void add(const Bin& other) {
    distances += other.distances;
    steps += other.steps;
    count += other.count;
  }
};

Calibration fit(std::span<const float> distances, std::span<const float> steps) {
  const std::vector<std::size_t> order = order_of(distances);
  std::vector<Bin> quantiles(std::min(kCalibrationBins, order.size()));
  for (std::size_t i = 0; i < order.size(); ++i) {
    quantiles[i * quantiles.size() / order.size()].add({distances[order[i]], steps[order[i]], 1});
  }
  // Pool neighbours that are out of order, so that the map keeps the network's ranking.
  std::vector<Bin> bins;
  for (Bin bin : quantiles) {
    while (!bins.empty() && (bins.back().mean_steps() >= bin.mean_steps() ||
                             bins.back().mean_distance() >= bin.mean_distance())) {
      bin.add(bins.back());
      bins.pop_back();
    }
    bins.push_back(bin);
  }
  Calibration calibration;
  for (const Bin& bin : bins) {
    calibration.distances.push_back(bin.mean_distance());
    calibration.moves.push_back(bin.mean_steps());
  }
  return calibration;
}

}  // namespace

CalibrationSet::CalibrationSet(Trajectories episodes) : episodes_(std::move(episodes)) {
  for (std::size_t episode = 0; episode < episodes_.count(); ++episode) {
    for (std::size_t left = episodes_.length(episode); left-- > 0;)
      left_.push_back(static_cast<float>(left));
  }
}

void CalibrationSet::add(const Rules& rules, const Features& features,
                         const Demonstration& demonstration) {
  const auto& [problem, plan] = demonstration;
  episodes_.steps.layout = features.layout(problem);
  const std::vector<State> states = replay(rules, problem, plan);
  Cost left = plan_cost(rules, problem, plan);
  for (std::size_t i = 0; i < plan.size(); ++i) {
    features.encode(problem, states[i], episodes_.steps.add_cells());
    left_.push_back(static_cast<float>(left));
    left -= rules.has_move_costs() ? rules.move_cost(problem, states[i], plan[i]) : 1;
  }
  features.encode_goal(problem, episodes_.steps.add_cells());
  left_.push_back(0);
  episodes_.end_episode();
}

Calibration CalibrationSet::calibrate(Estimator& estimator, double seconds) const {
  const Dataset data = Dataset::view(episodes_);
  std::vector<float> distances;
  run_within(seconds, [&] {
    for (std::size_t episode = 0; episode < data.count(); ++episode) {
      estimator.distances_to_end(data, episode,
                                 [&](const Observations& /*steps*/, std::span<const float> piece) {
                                   distances.insert(distances.end(), piece.begin(), piece.end());
                                 });
    }
  });
  return fit(distances, left_);
}

Calibration calibrate(Estimator& estimator, const Domain& domain, std::uint64_t seed) {
  CalibrationSet calibration_set;
  for (std::size_t index = 0; index < kCalibrationEpisodes; ++index) {
    Rng rng(seed, Stream::validation, index);
    calibration_set.add(domain, domain, domain.demonstrate(rng));
  }
  return calibration_set.calibrate(estimator, HUGE_VAL);
}

}  // namespace crtr

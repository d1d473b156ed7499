#include "crtr/evaluate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/bytes.h"
#include "io/checksum.h"

namespace crtr {
namespace {

constexpr std::size_t kCalibrationEpisodes = 100;
constexpr std::size_t kCalibrationBins = 16;

std::vector<std::size_t> order_of(std::span<const float> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return values[i]; });
  return order;
}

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

std::vector<float> steps_left(const Trajectories& trajectories) {
  std::vector<float> steps;
  for (std::size_t episode = 0; episode < trajectories.count(); ++episode) {
    for (std::size_t left = trajectories.length(episode); left-- > 0;)
      steps.push_back(static_cast<float>(left));
  }
  return steps;
}

std::vector<float> distances_of(Estimator& estimator, const Dataset& data, std::size_t episode) {
  std::vector<float> distances;
  estimator.distances_to_end(data, episode,
                             [&](const Observations& /*steps*/, std::span<const float> piece) {
                               distances.insert(distances.end(), piece.begin(), piece.end());
                             });
  return distances;
}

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

Calibration calibrate(Estimator& estimator, const Trajectories& trajectories) {
  const std::vector<float> distances = estimator.distances_to_end(trajectories);
  const std::vector<float> steps = steps_left(trajectories);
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

Calibration calibrate(Estimator& estimator, const Domain& domain, std::uint64_t seed) {
  Trajectories to_goal;
  for (std::size_t index = 0; index < kCalibrationEpisodes; ++index) {
    Rng rng(seed, Stream::validation, index);
    const auto [problem, plan] = domain.demonstrate(rng);
    to_goal.steps.layout = domain.layout(problem);
    const std::vector<State> states = replay(domain, problem, plan);
    for (std::size_t i = 0; i < plan.size(); ++i)
      domain.encode(problem, states[i], to_goal.steps.add_cells());
    domain.encode_goal(problem, to_goal.steps.add_cells());
    to_goal.end_episode();
  }
  return calibrate(estimator, to_goal);
}

double solved_share(std::span<const Result> results, std::int64_t budget) {
  const auto solved = std::ranges::count_if(results, [&](const Result& result) {
    return result.status == Status::solved && result.nodes <= budget;
  });
  return results.empty() ? 0 : static_cast<double>(solved) / static_cast<double>(results.size());
}

std::map<std::int64_t, double> solve_curve(std::span<const Result> results, std::int64_t budget) {
  std::vector<std::int64_t> budgets{75, 6000, budget};
  for (std::int64_t decade = 10; decade <= budget; decade *= 10) {
    budgets.insert(budgets.end(), {decade, 2 * decade, 5 * decade});
  }
  std::map<std::int64_t, double> curve;
  for (const std::int64_t nodes : budgets) {
    if (nodes <= budget) curve[nodes] = solved_share(results, nodes);
  }
  return curve;
}

std::optional<double> mean_length(std::span<const Result> results) {
  double moves = 0;
  int solved = 0;
  for (const Result& result : results) {
    if (result.status != Status::solved) continue;
    moves += static_cast<double>(result.plan.size());
    ++solved;
  }
  return solved > 0 ? std::optional(moves / solved) : std::nullopt;
}

double mean_of(std::span<const Result> results, std::int64_t Result::* count) {
  double sum = 0;
  for (const Result& result : results) sum += static_cast<double>(result.*count);
  return results.empty() ? 0 : sum / static_cast<double>(results.size());
}

std::uint32_t checksum(const Dataset& data) {
  std::vector<std::size_t> starts{0};
  for (std::size_t episode = 0; episode < data.count(); ++episode)
    starts.push_back(starts.back() + data.length(episode));
  std::uint32_t crc = crc32c(bytes_of<std::size_t>(starts));
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    data.scan(episode, [&](const Observations& steps) {
      crc = crc32c(bytes_of<float>(steps.values), crc32c(bytes_of<Cell>(steps.cells), crc));
    });
  }
  return crc;
}

bool keep_held_out(const Model& model, Dataset& data) {
  if (model.held_out.empty() || model.data_checksum != checksum(data)) return false;
  data = data.select(model.held_out);
  return true;
}

}  // namespace crtr

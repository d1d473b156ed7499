#include "analysis/hamming.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace crtr {
namespace {

using Cells = std::span<const Cell>;

int hamming(Cells first, Cells second) {
  return std::transform_reduce(first.begin(), first.end(), second.begin(), 0, std::plus(),
                               std::not_equal_to());
}

struct Accuracy {
  double against_one = 0;
  double against_all = 0;
};

/// Ties count as a fair draw.
Accuracy match(const std::vector<Cells>& states, const std::vector<Cells>& futures) {
  Accuracy accuracy;
  const auto count = static_cast<double>(states.size());
  for (std::size_t i = 0; i < states.size(); ++i) {
    const int own = hamming(states[i], futures[i]);
    double nearer = 0;
    double tied = -1;
    for (const Cells future : futures) {
      const int other = hamming(states[i], future);
      nearer += other < own ? 1 : 0;
      tied += other == own ? 1 : 0;
    }
    accuracy.against_one += (1 - (nearer + tied / 2) / (count - 1)) / count;
    accuracy.against_all += nearer > 0 ? 0 : 1 / (tied + 1) / count;
  }
  return accuracy;
}

}  // namespace

Chart hamming_accuracy(const Domain& domain, int count, double discount) {
  constexpr std::size_t kMostDepths = 30;
  const Trajectories all = generate_trajectories(domain, count, 0);
  const std::size_t size = all.steps.layout.size();
  const auto before_end = [&](std::size_t episode, std::size_t left) {
    return Cells(all.steps.cells).subspan((all.starts[episode + 1] - 1 - left) * size, size);
  };
  Chart chart{"lines",
              "Pair accuracy of Hamming distance",
              {"choice", "part", "moves from the end", "accuracy"}};
  Rng rng(0);
  for (std::size_t depth = 1; depth <= kMostDepths; ++depth) {
    std::vector<Cells> states;
    std::vector<Cells> futures;
    for (std::size_t episode = 0; episode < all.count(); ++episode) {
      if (all.length(episode) <= depth) continue;
      std::size_t left = depth - 1;
      while (left > 0 && rng.chance(discount)) --left;
      states.push_back(before_end(episode, depth));
      futures.push_back(before_end(episode, left));
    }
    if (states.size() < 2 || 2 * states.size() < all.count()) break;
    const Accuracy accuracy = match(states, futures);
    chart.rows.push_back({"against one other future", "measured", depth, accuracy.against_one});
    chart.rows.push_back(
        {fmt::format("among up to {} futures", count), "measured", depth, accuracy.against_all});
  }
  return chart;
}

}  // namespace crtr

#include "analysis/tsne.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/watch.h"
#include "crtr/rng.h"

namespace crtr {
namespace {

using Point = std::array<double, 2>;

constexpr double kPerplexity = 30;
constexpr int kIterations = 500;
constexpr int kEarlyIterations = 125;
constexpr double kEarlyExaggeration = 12;
constexpr double kLearningRate = 50;

/// Turns squared distances into neighbour probabilities with the given entropy.
void to_probabilities(std::span<double> row, std::size_t self, double entropy) {
  row[self] = std::numeric_limits<double>::infinity();
  const double nearest = std::ranges::min(row);
  const std::vector<double> squares(row.begin(), row.end());
  // Bisection on a log scale, since collapsed embeddings differ by 1e-5 and others by 1e4.
  double low = -60;
  double high = 60;
  for (int round = 0; round < 24; ++round) {
    const double middle = (low + high) / 2;
    const double sharpness = std::exp(middle);
    double total = 0;
    double energy = 0;
    for (std::size_t j = 0; j < row.size(); ++j) {
      const double exponent = sharpness * (squares[j] - nearest);
      row[j] = exponent < 50 ? std::exp(-exponent) : 0;
      total += row[j];
      if (row[j] > 0) energy += row[j] * exponent;
    }
    for (double& probability : row) probability /= total;
    (std::log(total) + energy / total > entropy ? low : high) = middle;
  }
}

std::vector<double> neighbour_probabilities(std::span<const float> points, std::size_t count,
                                            std::size_t dimensions) {
  std::vector<double> table(count * count);
  const double entropy = std::log(std::min(kPerplexity, static_cast<double>(count) / 3));
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) {
      for (std::size_t k = 0; k < dimensions; ++k) {
        const double gap = points[i * dimensions + k] - points[j * dimensions + k];
        table[i * count + j] += gap * gap;
      }
    }
    to_probabilities(std::span(table).subspan(i * count, count), i, entropy);
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      table[i * count + j] =
          (table[i * count + j] + table[j * count + i]) / (2 * static_cast<double>(count));
    }
  }
  return table;  // Only the part below the diagonal is used.
}

std::vector<Point> gradient(const std::vector<Point>& map, const std::vector<double>& probabilities,
                            double exaggeration) {
  std::vector<Point> pull(map.size());
  std::vector<Point> push(map.size());
  double total = 0;
  for (std::size_t i = 0; i < map.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Point gap{map[i][0] - map[j][0], map[i][1] - map[j][1]};
      const double closeness = 1 / (1 + gap[0] * gap[0] + gap[1] * gap[1]);
      total += 2 * closeness;
      for (std::size_t axis = 0; axis < 2; ++axis) {
        const double attraction = probabilities[i * map.size() + j] * closeness * gap[axis];
        const double repulsion = closeness * closeness * gap[axis];
        pull[i][axis] += attraction;
        pull[j][axis] -= attraction;
        push[i][axis] += repulsion;
        push[j][axis] -= repulsion;
      }
    }
  }
  for (std::size_t i = 0; i < map.size(); ++i) {
    for (std::size_t axis = 0; axis < 2; ++axis)
      pull[i][axis] = 4 * (exaggeration * pull[i][axis] - push[i][axis] / total);
  }
  return pull;
}

}  // namespace

std::vector<Point> tsne(std::span<const float> points, std::size_t dimensions) {
  const std::size_t count = points.size() / dimensions;
  std::vector<Point> map(count);
  if (count < 2) return map;
  const std::vector<double> probabilities = neighbour_probabilities(points, count, dimensions);
  Rng rng(0);
  for (Point& point : map) point = {1e-4 * rng.uniform(), 1e-4 * rng.uniform()};
  std::vector<Point> velocity(count);
  std::vector<Point> gains(count, {1, 1});
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    check_stop();
    const bool early = iteration < kEarlyIterations;
    const std::vector<Point> slope = gradient(map, probabilities, early ? kEarlyExaggeration : 1);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t axis = 0; axis < 2; ++axis) {
        double& gain = gains[i][axis];
        gain = slope[i][axis] * velocity[i][axis] < 0 ? gain + 0.2 : std::max(0.8 * gain, 0.01);
        velocity[i][axis] =
            (early ? 0.5 : 0.8) * velocity[i][axis] - kLearningRate * gain * slope[i][axis];
        map[i][axis] += velocity[i][axis];
      }
    }
  }
  return map;
}

}  // namespace crtr

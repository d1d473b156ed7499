#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "crtr/dataset.h"
#include "crtr/model.h"

namespace crtr::progress {

/// Rows of equal width.
struct Points {
  std::size_t width = 0;
  std::vector<float> values;

  std::size_t count() const { return width == 0 ? 0 : values.size() / width; }
  std::span<const float> operator[](std::size_t row) const {
    return std::span(values).subspan(row * width, width);
  }
  void add(std::span<const float> rows) { values.insert(values.end(), rows.begin(), rows.end()); }
};

/// Makes points of steps, by standardising them as a model does. Wide steps are folded into fewer
/// values, with random signs, which keeps their distances roughly.
class Sketch {
 public:
  static constexpr std::size_t kWidest = 128;

  explicit Sketch(const Model& model);

  std::size_t width() const { return std::min(means_.size(), kWidest); }
  /// How many of a step's values vary.
  std::size_t varying() const { return scales_.size() - std::ranges::count(scales_, 0); }
  void add(const Observations& steps, Points& points) const;
  Points of(const Dataset& data, std::size_t episode) const;
  /// Of each episode's last step.
  Points of_ends(const Dataset& data) const;

 private:
  std::vector<float> means_;
  std::vector<float> scales_;
};

/// Rounds a mean of `count` points, the more coarsely the fewer they are. Unrounded, it would be a
/// step itself if they were one step, or all rested at one place.
void round_mean(std::span<float> mean, std::size_t count);

/// Place `index` of `count`, spread evenly from the first to the last of `among`.
inline std::size_t spread(std::size_t index, std::size_t count, std::size_t among) {
  return count < 2 ? 0 : index * (among - 1) / (count - 1);
}

/// Empty if the files name none.
std::string_view task_of(const Dataset& data, std::size_t episode);

/// At most so many episodes, evenly spread, each with at most so many evenly spaced steps.
Dataset thinned(const Dataset& data, std::size_t most_episodes, std::size_t most_steps);

/// The share of an episode of `length` steps that lies before `step`.
inline float share_gone(std::size_t step, std::size_t length) {
  return length < 2 ? 1 : static_cast<float>(step) / static_cast<float>(length - 1);
}

/// The value that `share` of the values are below. There must be one at least.
float quantile(std::vector<float> values, double share);
inline float median(std::vector<float> values) { return quantile(std::move(values), 0.5); }

}  // namespace crtr::progress

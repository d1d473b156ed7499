#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "crtr/dataset.h"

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

std::vector<float> offset_between(std::span<const float> from, std::span<const float> to);

/// What to add to the variances of `count` points. The fewer there are for each value, the less
/// those can be believed.
double slack_for(std::size_t width, std::size_t count);

/// Rounds a mean of `count` points, the more coarsely the fewer they are. Unrounded, it would be a
/// step itself if they were one step, or all rested at one place.
void round_mean(std::span<float> mean, std::size_t count);

/// Place `index` of `count`, spread evenly from the first to the last of `among`.
inline std::size_t spread(std::size_t index, std::size_t count, std::size_t among) {
  return count < 2 ? 0 : index * (among - 1) / (count - 1);
}

/// `count` evenly spread points, of which some are the same if there are fewer.
Points resampled(const Points& points, std::size_t count);
/// Of one point at least.
std::vector<float> mean_of(const Points& points);

/// Empty if the files name none.
std::string_view task_of(const Dataset& data, std::size_t episode);

/// At most so many episodes, evenly spread, each with at most so many evenly spaced steps.
Dataset thinned(const Dataset& data, std::size_t most_episodes, std::size_t most_steps);

template <class Wanted>
Dataset those_of(const Dataset& data, const Wanted& wanted) {
  std::vector<std::size_t> episodes;
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    if (wanted(episode)) episodes.push_back(episode);
  }
  return data.select(episodes);
}

/// The share of an episode of `length` steps that lies before `step`.
inline float share_gone(std::size_t step, std::size_t length) {
  return length < 2 ? 1 : static_cast<float>(step) / static_cast<float>(length - 1);
}

/// The value that `share` of the values are below. There must be one at least.
float quantile(std::vector<float> values, double share);
inline float median(std::vector<float> values) { return quantile(std::move(values), 0.5); }

}  // namespace crtr::progress

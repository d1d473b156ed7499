#include "io/data/array.h"

#include <fmt/ranges.h>

#include <cmath>

#include "core/fail.h"

namespace crtr {

std::size_t values_per_step(const std::vector<std::size_t>& shape, std::size_t leading) {
  constexpr double kLargestMatrix = 256;
  double values = 1;
  std::size_t dimensions = 0;
  for (std::size_t axis = leading; axis < shape.size(); ++axis) {
    values *= static_cast<double>(shape[axis]);
    dimensions += shape[axis] > 1 ? 1 : 0;
  }
  if (dimensions > 2 || (dimensions == 2 && values > kLargestMatrix)) {
    fail("observations of shape {} look like images; turn each into a vector of features first",
         shape);
  }
  check_range("the number of values in a step", values, 1, 1 << 20);
  return static_cast<std::size_t>(values);
}

Trajectories from_padded(const Array& observations, const std::optional<Array>& lengths) {
  if (observations.shape.size() < 3) {
    fail(
        "the array has shape {}, not episodes x steps x values; save a single episode as "
        "array[None]",
        observations.shape);
  }
  const std::size_t episodes = observations.shape[0];
  const std::size_t steps = observations.shape[1];
  const std::size_t width = values_per_step(observations.shape, 2);
  if (lengths && lengths->values.size() != episodes) {
    fail("there are {} lengths for {} episodes", lengths->values.size(), episodes);
  }
  Trajectories trajectories;
  trajectories.steps.layout.cols = static_cast<int>(width);
  for (std::size_t episode = 0; episode < episodes && steps > 0; ++episode) {
    const double length = lengths ? lengths->values[episode] : static_cast<double>(steps);
    check_range(fmt::format("the length of episode {}", episode), length, 0,
                static_cast<double>(steps));
    if (length != std::floor(length))
      fail("the length of episode {} is {}, not a whole number", episode, length);
    const auto used =
        std::span(observations.values)
            .subspan(episode * steps * width, static_cast<std::size_t>(length) * width);
    trajectories.steps.values.insert(trajectories.steps.values.end(), used.begin(), used.end());
    trajectories.end_episode();
  }
  return trajectories;
}

Trajectories from_flat(Array observations,
                       const std::function<std::optional<Array>(const std::string&)>& find) {
  if (observations.shape.empty()) fail("the observations are a single number");
  const std::size_t steps = observations.shape[0];
  Trajectories trajectories;
  trajectories.steps.layout.cols = static_cast<int>(values_per_step(observations.shape, 1));
  trajectories.steps.values = std::move(observations.values);

  std::vector<bool> ends(steps);
  bool flagged = false;
  for (const char* name : {"terminals", "timeouts", "terminations", "truncations", "dones"}) {
    const std::optional<Array> flags = find(name);
    if (!flags) continue;
    flagged = true;
    if (flags->values.size() != steps)
      fail("there are {} {} for {} observations", flags->values.size(), name, steps);
    for (std::size_t step = 0; step < steps; ++step) {
      if (std::isnan(flags->values[step])) fail("{} is NaN at step {}", name, step);
      if (flags->values[step] != 0) ends[step] = true;
    }
  }
  if (!flagged) fail("flat observations need terminals or timeouts, to tell where episodes end");
  for (std::size_t step = 0; step < steps; ++step) {
    if (ends[step]) trajectories.starts.push_back(step + 1);
  }
  trajectories.end_episode();
  return trajectories;
}

}  // namespace crtr

#include "data/array.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/fail.h"

namespace crtr {
namespace {

constexpr std::size_t kValuesAtOnce = 1 << 16;

void prepare(const Array& observations, std::size_t leading, DatasetBuilder& builder) {
  const std::size_t width = values_per_step(observations.shape, leading);
  if (!builder.layout().categorical()) builder.set_layout({.cols = static_cast<int>(width)});
  if (builder.layout().size() != width)
    fail("layout must be the rows, columns and categories of an observation");
  Spool::check_room(observations.count() * static_cast<double>(builder.layout().categorical()
                                                                   ? sizeof(Cell)
                                                                   : sizeof(float)));
}

void visit_steps(const Array& array, std::size_t steps, std::size_t width,
                 const std::function<void(std::span<const float>)>& visit) {
  const std::size_t most = std::max<std::size_t>(1, kValuesAtOnce / width);
  std::vector<float> values;
  for (std::size_t done = 0; done < steps; done += most) {
    values.resize(std::min(most, steps - done) * width);
    array.read(values);
    visit(values);
  }
}

}  // namespace

double Array::count() const {
  constexpr double kFarTooMany = 1e30;
  double values = 1;
  for (const std::size_t extent : shape)
    values = std::min(values * static_cast<double>(extent), kFarTooMany);
  return values;
}

void check_expansion(double stored, double unpacked) {
  if (unpacked <= limits::kUnpacked || unpacked <= limits::kExpansion * stored) return;
  fail(
      "{:.1f} MB would unpack to {:.1f} GB, over the limit of {} times the stored size; if that is "
      "meant, save it uncompressed",
      stored / 1e6, unpacked / 1e9, limits::kExpansion);
}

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
  check_range("the number of values in a step", values, 1, limits::kValuesPerStep);
  return static_cast<std::size_t>(values);
}

Array side_by_side(std::vector<Array> parts) {
  std::vector<std::size_t> widths;
  std::size_t width = 0;
  for (const Array& part : parts) width += widths.emplace_back(values_per_step(part.shape, 1));
  const std::vector shape{parts[0].shape[0], width};
  if (parts.size() == 1) return {shape, std::move(parts[0].read)};
  return {shape, [parts = std::move(parts), widths, width](std::span<float> values) {
            const std::size_t steps = values.size() / width;
            std::vector<float> own;
            for (std::size_t part = 0, first = 0; part < parts.size(); first += widths[part++]) {
              own.resize(steps * widths[part]);
              parts[part].read(own);
              for (std::size_t column = 0; column < widths[part]; ++column) {
                for (std::size_t step = 0; step < steps; ++step)
                  values[step * width + first + column] = own[step * widths[part] + column];
              }
            }
          }};
}

void add_steps(const Array& array, std::size_t steps, DatasetBuilder& builder) {
  visit_steps(array, steps, builder.layout().size(),
              [&](std::span<const float> values) { builder.add(values); });
}

void add_padded(const Array& observations, const std::optional<Array>& lengths,
                DatasetBuilder& builder) {
  if (observations.shape.size() < 3) {
    fail(
        "the array has shape {}, not episodes x steps x values; save a single episode as "
        "array[None]",
        observations.shape);
  }
  const std::size_t episodes = observations.shape[0];
  const std::size_t steps = observations.shape[1];
  check_range("the number of episodes", episodes, 0, limits::kEpisodes);
  prepare(observations, 2, builder);
  if (lengths && lengths->count() != static_cast<double>(episodes))
    fail("there are {} lengths for {} episodes", lengths->count(), episodes);
  for (std::size_t episode = 0; episode < episodes && steps > 0; ++episode) {
    std::size_t used = steps;
    if (float length = 0; lengths) {
      lengths->read({&length, 1});
      check_range(fmt::format("the length of episode {}", episode), length, 0,
                  static_cast<double>(steps));
      if (length != std::floor(length))
        fail("the length of episode {} is {}, not a whole number", episode, length);
      used = static_cast<std::size_t>(length);
    }
    add_steps(observations, used, builder);
    builder.end_episode();
    visit_steps(observations, steps - used, builder.layout().size(),
                [&](std::span<const float> padding) { builder.tick(padding.size_bytes()); });
  }
}

void add_flat(const Array& observations,
              const std::function<std::optional<Array>(const std::string&)>& find,
              DatasetBuilder& builder) {
  if (observations.shape.empty()) fail("the observations are a single number");
  const std::size_t steps = observations.shape[0];
  prepare(observations, 1, builder);
  std::vector<std::pair<const char*, Array>> flags;
  for (const char* name : {"terminals", "timeouts", "terminations", "truncations", "dones"}) {
    std::optional<Array> array = find(name);
    if (!array) continue;
    if (array->count() != static_cast<double>(steps))
      fail("there are {} {} for {} observations", array->count(), name, steps);
    flags.emplace_back(name, std::move(*array));
  }
  if (flags.empty())
    fail("flat observations need terminals or timeouts, to tell where episodes end");

  for (std::size_t first = 0; first < steps; first += kValuesAtOnce) {
    std::vector<float> values(std::min(kValuesAtOnce, steps - first));
    std::vector<bool> ends(values.size());
    for (const auto& [name, array] : flags) {
      array.read(values);
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i])) fail("{} is NaN at step {}", name, first + i);
        if (values[i] != 0) ends[i] = true;
      }
    }
    for (std::size_t added = 0, i = 0; i < ends.size(); ++i) {
      if (!ends[i] && i + 1 < ends.size()) continue;
      add_steps(observations, i + 1 - added, builder);
      added = i + 1;
      if (ends[i]) builder.end_episode();
    }
  }
}

}  // namespace crtr

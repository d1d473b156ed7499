#include "io/data/hdf5_file.h"

#include <fmt/ranges.h>

#include <highfive/H5File.hpp>
#include <highfive/H5Utility.hpp>
#include <map>

#include "core/fail.h"
#include "core/strings.h"
#include "io/data/array.h"

namespace crtr {
namespace {

constexpr int kDeepestGroup = 8;
constexpr double kMostValues = 2e9;

Array read_array(const HighFive::DataSet& data) {
  using Class = HighFive::DataTypeClass;
  const Class kind = data.getDataType().getClass();
  if (kind != Class::Float && kind != Class::Integer && kind != Class::Enum) {
    fail("{} holds text or encoded images, not numbers; store a vector of features for each step",
         data.getPath());
  }
  Array array{data.getDimensions(), {}};
  if (array.shape.empty()) fail("{} is a single number, not one per step", data.getPath());
  const double count =
      static_cast<double>(array.shape[0]) * static_cast<double>(values_per_step(array.shape, 1));
  check_range("the number of values in " + data.getPath(), count, 0, kMostValues);
  array.values.resize(static_cast<std::size_t>(count));
  if (count > 0) data.read_raw(array.values.data(), HighFive::AtomicType<float>());
  return array;
}

void collect_arrays(const HighFive::Group& parent, const std::string& name, int depth,
                    std::vector<Array>& arrays) {
  if (parent.getObjectType(name) == HighFive::ObjectType::Dataset) {
    arrays.push_back(read_array(parent.getDataSet(name)));
    return;
  }
  if (depth > kDeepestGroup) fail("groups nest deeper than {}", kDeepestGroup);
  const HighFive::Group group = parent.getGroup(name);
  for (const std::string& member : group.listObjectNames())
    collect_arrays(group, member, depth + 1, arrays);
}

/// Steps by values. A group's arrays stand side by side, in the order of their names.
Array read_observations(const HighFive::Group& parent) {
  if (!parent.exist("observations")) {
    fail("{} has no observations, only {}", parent.getPath(), parent.listObjectNames());
  }
  std::vector<Array> parts;
  collect_arrays(parent, "observations", 0, parts);
  if (parts.empty()) fail("the observations of {} are an empty group", parent.getPath());
  Array joined{{parts[0].shape[0], 0}, {}};
  for (const Array& part : parts) {
    if (part.shape[0] != joined.shape[0])
      fail("the observation arrays of {} differ in length", parent.getPath());
    joined.shape[1] += values_per_step(part.shape, 1);
  }
  joined.values.reserve(joined.shape[0] * joined.shape[1]);
  for (std::size_t step = 0; step < joined.shape[0]; ++step) {
    for (const Array& part : parts) {
      const std::size_t width = part.values.size() / joined.shape[0];
      const auto row = std::span(part.values).subspan(step * width, width);
      joined.values.insert(joined.values.end(), row.begin(), row.end());
    }
  }
  return joined;
}

Trajectories read_minari(const HighFive::Group& root,
                         const std::map<std::size_t, std::string>& episodes) {
  Trajectories trajectories;
  Observations& steps = trajectories.steps;
  for (const auto& [number, name] : episodes) {
    const Array array = read_observations(root.getGroup(name));
    if (steps.layout.cols == 0) steps.layout.cols = static_cast<int>(array.shape[1]);
    if (array.shape[1] != steps.layout.size()) {
      fail("{} has {} values a step, and the first episode {}", name, array.shape[1],
           steps.layout.cols);
    }
    steps.values.insert(steps.values.end(), array.values.begin(), array.values.end());
    trajectories.end_episode();
  }
  return trajectories;
}

Trajectories read_root(const HighFive::Group& root) {
  constexpr std::string_view kPrefix = "episode_";
  std::map<std::size_t, std::string> episodes;
  for (const std::string& name : root.listObjectNames()) {
    if (!name.starts_with(kPrefix)) continue;
    if (const auto number = parse_number<std::size_t>(name.substr(kPrefix.size())))
      episodes[*number] = name;
  }
  if (!episodes.empty()) return read_minari(root, episodes);
  return from_flat(read_observations(root), [&](const std::string& name) {
    return root.exist(name) ? std::optional(read_array(root.getDataSet(name))) : std::nullopt;
  });
}

}  // namespace

Trajectories read_hdf5(const std::filesystem::path& path) {
  const HighFive::SilenceHDF5 silence;
  try {
    const HighFive::File file(path.string(), HighFive::File::ReadOnly);
    return read_root(file.getGroup("/"));
  } catch (const HighFive::Exception& error) {
    fail("cannot read the HDF5 file: {}", error.what());
  }
}

}  // namespace crtr

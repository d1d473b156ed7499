#include "data/hdf5_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <highfive/H5File.hpp>
#include <highfive/H5Utility.hpp>
#include <map>

#include "core/fail.h"
#include "data/array.h"
#include "text/strings.h"

namespace crtr {
namespace {

constexpr int kDeepestGroup = 8;
constexpr int kMostObjectsInObservations = 1000;
constexpr std::size_t kMostStrips = 1000;
constexpr std::size_t kValuesAtOnce = 1 << 20;
constexpr std::size_t kMostValuesAtOnce = 1 << 26;

using Extents = std::vector<std::size_t>;

/// The box of `shape` at `corner`, fetched `rows` rows at a time.
Array open_box(const HighFive::DataSet& data, const Extents& corner, const Extents& shape,
               std::size_t rows) {
  return {shape,
          [source = std::make_shared<HighFive::DataSet>(data), shape, rows, next = corner,
           block = std::vector<float>(), used = std::size_t{0}](std::span<float> values) mutable {
            while (!values.empty()) {
              if (used == block.size()) {
                Extents extents = shape;
                extents[0] = std::min(rows, shape[0] - next[0]);
                block.resize(extents[0] * values_per_step(shape, 1));
                source->select(next, extents).read_raw(block.data(), HighFive::AtomicType<float>());
                next[0] += extents[0];
                used = 0;
              }
              const std::size_t count = std::min(values.size(), block.size() - used);
              std::copy_n(&block[used], count, values.begin());
              used += count;
              values = values.subspan(count);
            }
          }};
}

/// The shape of the pieces that the array is stored in; whole rows if it has none.
Extents chunk_of(const HighFive::DataSet& data, Extents shape) {
  shape[0] = 1;
  const auto properties = data.getCreatePropertyList();
  if (H5Pget_layout(properties.getId()) != H5D_CHUNKED) return shape;
  std::array<hsize_t, H5S_MAX_RANK> chunk{};
  H5Pget_chunk(properties.getId(), chunk.size(), chunk.data());
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    shape[axis] = std::max<std::size_t>(chunk.at(axis), 1);
  return shape;
}

/// Reads go by whole chunks. HDF5 unpacks a chunk anew for each read that touches it, and is slow
/// to interleave the tall, narrow ones that h5py chooses.
Array open_array(const HighFive::DataSet& data) {
  using Class = HighFive::DataTypeClass;
  const Class kind = data.getDataType().getClass();
  if (kind != Class::Float && kind != Class::Integer && kind != Class::Enum) {
    fail("{} holds text or encoded images, not numbers; store a vector of features for each step",
         data.getPath());
  }
  const Extents shape = data.getDimensions();
  if (shape.empty()) fail("{} is a single number, not one per step", data.getPath());
  const std::size_t width = values_per_step(shape, 1);
  const Extents chunk = chunk_of(data, shape);
  const std::size_t rows =
      std::min(std::max<std::size_t>(1, kValuesAtOnce / width / chunk[0]) * chunk[0],
               kMostValuesAtOnce / width);
  if (shape.size() != 2 || width / chunk[1] > kMostStrips)
    return open_box(data, Extents(shape.size()), shape, rows);
  std::vector<Array> strips;
  for (std::size_t column = 0; column < width; column += chunk[1])
    strips.push_back(
        open_box(data, {0, column}, {shape[0], std::min(chunk[1], width - column)}, rows));
  return side_by_side(std::move(strips));
}

/// `visits` bounds the work, since links let a small file hold any number of objects.
void collect_arrays(const HighFive::Group& parent, const std::string& name, int depth, int& visits,
                    std::vector<Array>& arrays) {
  if (++visits > kMostObjectsInObservations)
    fail("the observations are over the limit of {} arrays", kMostObjectsInObservations);
  if (parent.getObjectType(name) == HighFive::ObjectType::Dataset) {
    arrays.push_back(open_array(parent.getDataSet(name)));
    return;
  }
  if (depth > kDeepestGroup) fail("groups nest deeper than {}", kDeepestGroup);
  const HighFive::Group group = parent.getGroup(name);
  for (const std::string& member : group.listObjectNames())
    collect_arrays(group, member, depth + 1, visits, arrays);
}

/// Steps by values. A group's arrays stand side by side, in the order of
/// their names.
Array open_observations(const HighFive::Group& parent) {
  if (!parent.exist("observations")) {
    fail("{} has no observations, only {}", parent.getPath(), parent.listObjectNames());
  }
  std::vector<Array> parts;
  int visits = 0;
  collect_arrays(parent, "observations", 0, visits, parts);
  if (parts.empty()) fail("the observations of {} are an empty group", parent.getPath());
  for (const Array& part : parts) {
    if (part.shape[0] != parts[0].shape[0])
      fail("the observation arrays of {} differ in length", parent.getPath());
  }
  return side_by_side(std::move(parts));
}

void read_minari(const HighFive::Group& root, const std::map<std::size_t, std::string>& episodes,
                 double file_size, DatasetBuilder& builder) {
  double bytes = 0;
  for (const auto& [number, name] : episodes) {
    const Array array = open_observations(root.getGroup(name));
    check_expansion(file_size, bytes += array.count() * sizeof(float));
    const std::size_t width = values_per_step(array.shape, 1);
    if (builder.layout().cols == 0) builder.set_layout({.cols = static_cast<int>(width)});
    if (width != builder.layout().size())
      fail("{} has {} values a step, and the first episode {}", name, width, builder.layout().cols);
  }
  Spool::check_room(bytes);
  for (const auto& [number, name] : episodes) {
    const Array array = open_observations(root.getGroup(name));
    add_steps(array, array.shape[0], builder);
    builder.end_episode();
  }
}

void read_root(const HighFive::Group& root, double file_size, DatasetBuilder& builder) {
  constexpr std::string_view kPrefix = "episode_";
  std::map<std::size_t, std::string> episodes;
  for (const std::string& name : root.listObjectNames()) {
    if (!name.starts_with(kPrefix)) continue;
    if (const auto number = parse_number<std::size_t>(name.substr(kPrefix.size())))
      episodes[*number] = name;
  }
  if (!episodes.empty()) return read_minari(root, episodes, file_size, builder);
  const Array observations = open_observations(root);
  check_expansion(file_size, observations.count() * sizeof(float));
  const auto find = [&](const std::string& name) -> std::optional<Array> {
    if (!root.exist(name)) return std::nullopt;
    Array flags = open_array(root.getDataSet(name));
    if (flags.count() != static_cast<double>(flags.shape[0]))
      fail("{} has shape {}, not a flag for each step", name, flags.shape);
    return flags;
  };
  add_flat(observations, find, builder);
}

}  // namespace

void read_hdf5(const std::filesystem::path& path, DatasetBuilder& builder) {
  const HighFive::SilenceHDF5 silence;
  try {
    const HighFive::File file(path.string(), HighFive::File::ReadOnly);
    read_root(file.getGroup("/"), static_cast<double>(std::filesystem::file_size(path)), builder);
  } catch (const HighFive::Exception& error) {
    fail("cannot read the HDF5 file: {}", error.what());
  }
}

}  // namespace crtr

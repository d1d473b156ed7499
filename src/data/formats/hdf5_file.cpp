#include <algorithm>
#include <highfive/H5File.hpp>
#include <highfive/H5Utility.hpp>
#include <mutex>

#include "core/limits.h"
#include "core/watch.h"
#include "data/formats/hdf5_storage.h"
#include "data/formats/readers.h"
#include "data/formats/tree.h"

namespace crtr::data {
namespace {

namespace fs = std::filesystem;
using Extents = std::vector<std::size_t>;

constexpr std::size_t kMostStrips = 1000;
constexpr std::size_t kValuesAtOnce = 1 << 19;
constexpr std::size_t kMostValuesAtOnce = 1 << 25;
/// The one attribute that is read as if it were an array.
constexpr const char* kSuccess = "success";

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

/// HDF5 is slow to interleave the tall, narrow chunks that h5py chooses, so each `strip` of columns
/// is read by itself.
void read_rows(const HighFive::DataSet& data, std::size_t first, Extents box, std::size_t strip,
               std::span<double> block) {
  const HighFive::AtomicType<double> type;
  Extents corner(box.size());
  corner[0] = first;
  if (box.size() != 2 || strip >= box[1] || box[1] / strip > kMostStrips)
    return data.select(corner, box).read_raw(block.data(), type);
  const std::size_t width = box[1];
  std::vector<double> own;
  for (; corner[1] < width; corner[1] += strip) {
    box[1] = std::min(strip, width - corner[1]);
    own.resize(box[0] * box[1]);
    data.select(corner, box).read_raw(own.data(), type);
    for (std::size_t row = 0; row < box[0]; ++row)
      std::copy_n(&own[row * box[1]], box[1], &block[row * width + corner[1]]);
  }
}

/// Reads go by whole chunks, since HDF5 unpacks a chunk anew for each read that touches it.
ReadNumbers read_array(const HighFive::DataSet& data) {
  const Extents shape = data.getDimensions();
  const auto source = std::make_shared<HighFive::DataSet>(data);
  if (shape.empty())
    return [source](std::span<double> value) {
      source->read_raw(value.data(), HighFive::AtomicType<double>());
    };
  const auto width = static_cast<std::size_t>(std::max(1.0, Member{.shape = shape}.count(1)));
  const Extents chunk = chunk_of(data, shape);
  const std::size_t rows =
      std::min(std::max<std::size_t>(1, kValuesAtOnce / width / chunk[0]) * chunk[0],
               std::max<std::size_t>(1, kMostValuesAtOnce / width));
  return in_blocks([=, next = std::size_t{0}](std::vector<double>& block) mutable {
    Extents box = shape;
    box[0] = std::min(rows, shape[0] - next);
    block.resize(box[0] * width);
    if (box[0] > 0) read_rows(*source, next, box, chunk.back(), block);
    next += box[0];
  });
}

bool is_numeric(const HighFive::DataType& type) {
  using Class = HighFive::DataTypeClass;
  const Class kind = type.getClass();
  return kind == Class::Float || kind == Class::Integer || kind == Class::Enum;
}

Member open_attribute(const HighFive::Attribute& attribute) {
  if (!is_numeric(attribute.getDataType()) || attribute.getSpace().getElementCount() != 1)
    fail("not a single number");
  double value = 0;
  attribute.read_raw(&value, HighFive::AtomicType<double>());
  return {.numbers = [value] { return [value](std::span<double> out) { out[0] = value; }; }};
}

/// Of a data set or an attribute that holds text or numbers. Empty for anything else.
template <class Stored>
std::vector<std::string> words_in(const Stored& stored) {
  const HighFive::DataType type = stored.getDataType();
  const std::size_t axes = stored.getSpace().getNumberDimensions();
  const std::size_t count = stored.getSpace().getElementCount();
  const bool is_text = type.getClass() == HighFive::DataTypeClass::String;
  std::vector<std::string> words;
  if (axes > 1 || count == 0 || count > limits::kEpisodes ||
      count * type.getSize() > limits::kTextFile)
    return words;
  if (is_text) {
    if (axes == 0)
      stored.read(words.emplace_back());
    else
      stored.read(words);
    for (std::string& word : words) word.resize(std::min(word.find('\0'), word.size()));
  } else if (is_numeric(type) && count == 1) {
    double value = 0;
    stored.read_raw(&value, HighFive::AtomicType<double>());
    words.push_back(fmt::to_string(value));
  }
  return words;
}

Attributes attributes_of(const HighFive::File& file, const std::string& path) {
  Attributes attributes;
  const auto add = [&](const auto& object) {
    for (const std::string& name : object.listAttributeNames()) {
      if (is_telling(name)) attributes[name] = words_in(object.getAttribute(name));
    }
  };
  path.empty() || path.ends_with('/') ? add(file.getGroup('/' + path)) : add(file.getDataSet(path));
  return attributes;
}

Member open_array(const HighFive::File& file, const std::string& path, bool is_trusted) {
  if (const std::string group = path.substr(0, path.rfind('/') + 1); !file.exist(path))
    return open_attribute(file.getGroup('/' + group).getAttribute(kSuccess));
  const HighFive::DataSet data = file.getDataSet(path);
  const HighFive::DataType type = data.getDataType();
  if (!is_numeric(type)) {
    Member text = Member::unusable("", "text or encoded images");
    text.words = [&file, path] {
      const HighFive::DataSet opened = file.getDataSet(path);
      prepare_storage(opened, file.getName());
      return words_in(opened);
    };
    return text;
  }
  return {.shape = data.getDimensions(),
          .of_bytes = type.getClass() == HighFive::DataTypeClass::Integer && type.getSize() == 1,
          .numbers = [&file, path, is_trusted] {
            const HighFive::DataSet opened = file.getDataSet(path);
            prepare_storage(opened, file.getName());
            if (!is_trusted) check_written(opened);
            return read_array(opened);
          }};
}

std::vector<Tree::Entry> list_group(const HighFive::File& file, const std::string& path) {
  const HighFive::Group group = file.getGroup('/' + path);
  std::vector<Tree::Entry> entries;
  for (const std::string& name : group.listObjectNames()) {
    check_stop();
    // A broken link counts as an array, so that it matters only if it is wanted.
    H5O_info2_t about{};
    const bool found =
        H5Oget_info_by_name3(group.getId(), name.c_str(), &about, H5O_INFO_BASIC, H5P_DEFAULT) >= 0;
    entries.push_back({name, found && about.type == H5O_TYPE_GROUP});
  }
  if (group.hasAttribute(kSuccess) && !group.exist(kSuccess)) entries.push_back({kSuccess});
  return entries;
}

/// HDF5 is seldom built for threads, so one at a time uses it.
std::unique_lock<std::timed_mutex> wait_for_turn() {
  static std::timed_mutex mutex;
  std::unique_lock turn(mutex, std::try_to_lock);
  while (!turn.owns_lock() && !turn.try_lock_for(std::chrono::milliseconds(5))) check_stop();
  return turn;
}

}  // namespace

bool is_hdf5(const fs::path& path) {
  const auto turn = wait_for_turn();
  const HighFive::SilenceHDF5 silence;
  return H5Fis_accessible(path.c_str(), H5P_DEFAULT) > 0;
}

void read_hdf5(const fs::path& path, const Choices& choices, Part blank, const Sink& sink) {
  const auto turn = wait_for_turn();
  const bool is_trusted = choices.assumes(Assumption::whole);
  const HighFive::SilenceHDF5 silence;
  blank.format = "HDF5";
  blank.stored_bytes = static_cast<double>(fs::file_size(path));
  try {
    const HighFive::File file(path.string(), HighFive::File::ReadOnly);
    const auto open = [&](const std::string& array) {
      try {
        return open_array(file, array, is_trusted);
      } catch (const HighFive::Exception& error) {
        fail("unreadable: {}", error.what());
      }
    };
    read_tree({[&](const std::string& group) { return list_group(file, group); }, open,
               [&](const std::string& object) { return attributes_of(file, object); }},
              blank, sink);
  } catch (const HighFive::Exception& error) {
    fail("cannot read the HDF5 file: {}", error.what());
  }
}

}  // namespace crtr::data

#include "data/formats/hdf5_storage.h"

#include <hdf5.h>

#include <array>
#include <cstring>
#include <highfive/H5File.hpp>

#include "core/fail.h"
#include "core/limits.h"
#include "core/watch.h"
#include "data/formats/codecs.h"

namespace crtr::data {
namespace {

/// The largest chunk of any array so far, in bytes. Not every filter records its size. A filter
/// runs on the thread that reads.
std::size_t& most_in_a_chunk() {
  thread_local std::size_t most = 0;
  return most;
}

struct Filter {
  H5Z_filter_t number;
  const char* codec;
};
constexpr std::array kFilters{Filter{32000, "lzf"}, Filter{32001, "blosc"}, Filter{32015, "zstd"}};

template <std::size_t kWhich>
std::size_t apply_filter(unsigned /*flags*/, std::size_t /*count*/, const unsigned* /*settings*/,
                         std::size_t size, std::size_t* room, void** buffer) noexcept {
  try {
    const auto bytes = load_codecs()(kFilters[kWhich].codec,
                                     {static_cast<const char*>(*buffer), size}, most_in_a_chunk());
    void* const unpacked = bytes ? H5allocate_memory(bytes->size(), false) : nullptr;
    if (!bytes || unpacked == nullptr) return 0;
    std::memcpy(unpacked, bytes->data(), bytes->size());
    H5free_memory(std::exchange(*buffer, unpacked));
    return *room = bytes->size();
  } catch (const std::exception&) {
    return 0;
  }
}

void provide_filter(H5Z_filter_t number, std::string_view name, const std::string& array) {
  constexpr std::array<H5Z_func_t, kFilters.size()> kApply{apply_filter<0>, apply_filter<1>,
                                                           apply_filter<2>};
  if (H5Zfilter_avail(number) > 0) return;
  for (std::size_t i = 0; i < kFilters.size(); ++i) {
    if (kFilters.at(i).number != number) continue;
    load_codecs();
    const H5Z_class2_t filter{.version = H5Z_CLASS_T_VERS,
                              .id = number,
                              .decoder_present = 1,
                              .name = kFilters.at(i).codec,
                              .filter = kApply.at(i)};
    if (H5Zregister(&filter) >= 0) return;
  }
  fail(
      "{} is compressed by the filter {} ({}), which crtr lacks; save it with gzip, lzf, zstd or "
      "Blosc, or set HDF5_PLUGIN_PATH",
      array, number, name.substr(0, name.find(';')));
}

void provide_filters(const HighFive::DataSet& data, hid_t properties) {
  // Room for a checksum that another filter adds.
  constexpr std::size_t kSpare = 64;
  std::array<hsize_t, H5S_MAX_RANK> chunk{};
  std::size_t bytes = data.getDataType().getSize();
  for (int axis = H5Pget_chunk(properties, chunk.size(), chunk.data()) - 1; axis >= 0; --axis)
    bytes *= chunk.at(axis);
  most_in_a_chunk() = std::max(most_in_a_chunk(), bytes + kSpare);
  for (int i = 0; i < H5Pget_nfilters(properties); ++i) {
    std::array<char, 256> name{};
    std::size_t no_settings = 0;
    unsigned flags = 0;
    const H5Z_filter_t number = H5Pget_filter2(properties, i, &flags, &no_settings, nullptr,
                                               name.size() - 1, name.data(), nullptr);
    provide_filter(number, name.data(), data.getPath());
  }
}

void prepare_sources(const HighFive::DataSet& data, hid_t properties,
                     const std::filesystem::path& file, int depth) {
  constexpr int kDeepest = 4;
  if (depth > kDeepest) fail("virtual arrays nest deeper than {}", kDeepest);
  std::size_t count = 0;
  H5Pget_virtual_count(properties, &count);
  for (std::size_t i = 0; i < count; ++i) {
    std::array<char, 4096> name{};
    std::array<char, 4096> array{};
    H5Pget_virtual_filename(properties, i, name.data(), name.size());
    H5Pget_virtual_dsetname(properties, i, array.data(), array.size());
    // These are the places where HDF5 looks.
    const std::filesystem::path given = name.data();
    std::filesystem::path source = file;
    for (const auto& place :
         {file.parent_path() / given.filename(), given, file.parent_path() / given}) {
      if (given != "." && (source == file || std::filesystem::exists(place))) source = place;
    }
    try {
      const HighFive::File other(source.string(), HighFive::File::ReadOnly);
      prepare_storage(other.getDataSet(array.data()), source, depth + 1);
    } catch (const HighFive::Exception&) {
      fail("{} is a virtual array, and its source {} in {} is missing", data.getPath(),
           array.data(), name.data());
    }
  }
}

}  // namespace

void prepare_storage(const HighFive::DataSet& data, const std::filesystem::path& file, int depth) {
  const auto properties = data.getCreatePropertyList();
  const H5D_layout_t layout = H5Pget_layout(properties.getId());
  // A small array may be meant to hold its fill value, as flags that are never set are.
  const std::size_t values = data.getElementCount();
  if (layout != H5D_VIRTUAL && values > limits::kMegabyte * 16 && data.getStorageSize() == 0)
    fail("{} was never written, and would unpack to {} times its fill value", data.getPath(),
         values);
  if (layout == H5D_CHUNKED) provide_filters(data, properties.getId());
  if (layout == H5D_VIRTUAL) prepare_sources(data, properties.getId(), file, depth);
}

void check_written(const HighFive::DataSet& data) {
  const std::vector<std::size_t> shape = data.getDimensions();
  const auto properties = data.getCreatePropertyList();
  std::array<hsize_t, 2> chunk{};
  if (shape.size() != 2 || shape[1] < 2 || H5Pget_layout(properties.getId()) != H5D_CHUNKED ||
      H5Pget_chunk(properties.getId(), chunk.size(), chunk.data()) != 2 || chunk[0] == 0)
    return;
  std::optional<std::size_t> gap;
  for (std::array<hsize_t, 2> corner{}; corner[0] < shape[0]; corner[0] += chunk[0]) {
    check_stop();
    hsize_t bytes = 0;
    const bool is_written =
        H5Dget_chunk_storage_size(data.getId(), corner.data(), &bytes) >= 0 && bytes > 0;
    if (is_written && gap)
      fail(
          "a chunk of {} is missing, as the rows from {} on were never written; say --assume whole "
          "if they are meant to hold the fill value",
          data.getPath(), *gap);
    if (!is_written && !gap) gap = corner[0];
  }
}

}  // namespace crtr::data

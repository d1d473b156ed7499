#include "io/data/npz.h"

#include <fmt/ranges.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/fail.h"
#include "core/strings.h"
#include "io/data/npy.h"

namespace crtr {
namespace {

constexpr std::size_t kLargestMember = std::size_t{8} << 30;

using Zip = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Zip open_zip(const std::filesystem::path& path, int flags) {
  int code = 0;
  Zip zip(zip_open(path.c_str(), flags, &code), zip_discard);
  if (zip) return zip;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  fail("cannot open the npz archive: {}", cause);
}

/// Unpacks arrays only when asked, so that unused ones cost nothing and may hold anything.
class Members {
 public:
  explicit Members(const std::filesystem::path& path) : zip_(open_zip(path, ZIP_RDONLY)) {
    for (zip_int64_t index = 0; index < zip_get_num_entries(zip_.get(), 0); ++index) {
      const char* stored = zip_get_name(zip_.get(), index, 0);
      const std::string name = stored == nullptr ? "" : stored;
      if (name.ends_with(".pkl"))
        fail("this is a PyTorch pickle, which is never opened; save the arrays with numpy.savez");
      if (name.ends_with(".npy")) names_.push_back(name.substr(0, name.size() - 4));
    }
    if (names_.empty())
      fail(
          "this archive holds no NumPy arrays; save a spreadsheet as CSV, and unpack anything "
          "else");
  }

  const std::vector<std::string>& names() const { return names_; }

  std::optional<Array> find(const std::string& name) const {
    if (std::ranges::find(names_, name) == names_.end()) return std::nullopt;
    return within(name, [&] { return parse_npy(unpack(name + ".npy")); });
  }

 private:
  std::string unpack(const std::string& name) const {
    zip_stat_t stated{};
    if (zip_stat(zip_.get(), name.c_str(), 0, &stated) == 0 && stated.size > kLargestMember)
      fail("it unpacks to over 8 GB");
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen(zip_.get(), name.c_str(), 0), zip_fclose);
    if (!file) fail("{}", zip_strerror(zip_.get()));
    std::string bytes;
    std::array<char, 1 << 16> buffer{};
    while (const zip_int64_t count = zip_fread(file.get(), buffer.data(), buffer.size())) {
      if (count < 0 || bytes.size() > stated.size)
        fail("it is damaged: {}", zip_file_strerror(file.get()));
      bytes.append(buffer.data(), count);
    }
    return bytes;
  }

  Zip zip_;
  std::vector<std::string> names_;
};

Array find_observations(const Members& members) {
  for (const char* name : {"observations", "obs", "trajectories", "states"}) {
    if (auto array = members.find(name)) return std::move(*array);
  }
  std::vector<Array> candidates;
  for (const std::string& name : members.names()) {
    if (auto array = members.find(name); array && array->shape.size() > 1)
      candidates.push_back(std::move(*array));
  }
  if (candidates.size() != 1)
    fail("cannot tell which of {} holds the observations; name it observations", members.names());
  return std::move(candidates[0]);
}

std::optional<Array> find_lengths(const Members& members) {
  for (const std::string& name : members.names()) {
    if (name == "lens" || name.ends_with("_lens") || name.ends_with("lengths") || name == "length")
      return members.find(name);
  }
  if (const auto unnamed = members.find("arr_1"); unnamed && unnamed->shape.size() == 1) {
    fail("cannot tell what arr_1 is; if it holds the episodes' lengths, name it lens");
  }
  return std::nullopt;
}

/// `layout` (rows, columns, categories) marks the observations as a puzzle's cells.
void make_categorical(Observations& steps, const Array& layout) {
  const auto whole_below = [](float value, int limit) {
    return value >= 0 && value < static_cast<float>(limit) && value == std::floor(value);
  };
  const std::vector<float>& sizes = layout.values;
  if (sizes.size() != 3 ||
      !std::ranges::all_of(sizes, [&](float size) { return whole_below(size - 1, 65536); }) ||
      sizes[0] * sizes[1] != static_cast<float>(steps.layout.cols)) {
    fail("layout must be the rows, columns and categories of an observation");
  }
  steps.layout = {static_cast<int>(sizes[0]), static_cast<int>(sizes[1]),
                  static_cast<int>(sizes[2])};
  for (const float value : steps.values) {
    if (!whole_below(value, steps.layout.categories))
      fail("{} is not one of the {} categories", value, steps.layout.categories);
    steps.cells.push_back(static_cast<Cell>(value));
  }
  steps.values = {};
}

}  // namespace

Trajectories read_npz(const std::filesystem::path& path) {
  const Members members(path);
  Array observations = find_observations(members);
  const auto terminals = members.find("terminals");
  const bool flat = observations.shape.size() < 3 ||
                    (terminals && terminals->values.size() == observations.shape[0]);
  Trajectories trajectories =
      flat ? from_flat(std::move(observations),
                       [&](const std::string& name) { return members.find(name); })
           : from_padded(observations, find_lengths(members));
  if (const auto layout = members.find("layout")) make_categorical(trajectories.steps, *layout);
  return trajectories;
}

void write_npz(const std::filesystem::path& path,
               const std::map<std::string, std::string>& arrays) {
  within(path.string(), [&] {
    Zip zip = open_zip(path, ZIP_CREATE | ZIP_TRUNCATE);
    for (const auto& [name, bytes] : arrays) {
      zip_source_t* source = zip_source_buffer(zip.get(), bytes.data(), bytes.size(), 0);
      const zip_int64_t index = zip_file_add(zip.get(), (name + ".npy").c_str(), source, 0);
      if (index < 0) {
        zip_source_free(source);
        fail("cannot write: {}", zip_strerror(zip.get()));
      }
      zip_set_file_compression(zip.get(), index, ZIP_CM_DEFLATE, 1);
    }
    // libzip writes a temporary file and renames it, and frees the archive if that succeeds.
    zip_t* closing = zip.release();
    if (zip_close(closing) == 0) return;
    zip.reset(closing);
    fail("cannot write: {}", zip_strerror(closing));
  });
}

}  // namespace crtr

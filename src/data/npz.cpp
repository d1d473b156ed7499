#include "data/npz.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/fail.h"
#include "data/zip_file.h"

namespace crtr {
namespace {

/// Opens arrays only when asked, so that unused ones cost nothing and may hold anything.
class Members {
 public:
  explicit Members(const std::filesystem::path& path) : zip_(path) {
    for (const std::string& name : zip_.names()) {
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

  Array open(const std::string& name) const {
    return within(name, [&] {
      const auto [read, size] = zip_.open(name + ".npy");
      return open_npy(read, size);
    });
  }

  std::optional<Array> find(const std::string& name) const {
    if (std::ranges::find(names_, name) == names_.end()) return std::nullopt;
    return open(name);
  }

 private:
  ZipReader zip_;
  std::vector<std::string> names_;
};

Array find_observations(const Members& members) {
  for (const char* name : {"observations", "obs", "trajectories", "states"}) {
    if (auto array = members.find(name)) return std::move(*array);
  }
  std::vector<Array> candidates;
  for (const std::string& name : members.names()) {
    if (Array array = members.open(name); array.shape.size() > 1)
      candidates.push_back(std::move(array));
    if (candidates.size() > 1) break;
  }
  if (candidates.size() != 1)
    fail("cannot tell which of {} holds the observations; name it observations", members.names());
  return std::move(candidates[0]);
}

std::optional<Array> find_lengths(const Members& members) {
  for (const std::string& name : members.names()) {
    if (name == "lens" || name.ends_with("_lens") || name.ends_with("lengths") || name == "length")
      return members.open(name);
  }
  if (const auto unnamed = members.find("arr_1"); unnamed && unnamed->shape.size() == 1) {
    fail("cannot tell what arr_1 is; if it holds the episodes' lengths, name it lens");
  }
  return std::nullopt;
}

/// Rows, columns and categories, which mark the observations as a puzzle's cells.
Layout read_layout(const Array& array) {
  std::array<float, 3> sizes{};
  if (array.count() == 3) array.read(sizes);
  if (!std::ranges::all_of(
          sizes, [](float size) { return size >= 1 && size <= 65536 && size == std::floor(size); }))
    fail("layout must be the rows, columns and categories of an observation");
  return {static_cast<int>(sizes[0]), static_cast<int>(sizes[1]), static_cast<int>(sizes[2])};
}

}  // namespace

void read_npz(const std::filesystem::path& path, DatasetBuilder& builder) {
  const Members members(path);
  const Array observations = find_observations(members);
  if (const auto layout = members.find("layout")) builder.set_layout(read_layout(*layout));
  const auto terminals = members.find("terminals");
  if (observations.shape.size() < 3 ||
      (terminals && terminals->count() == static_cast<double>(observations.shape[0]))) {
    add_flat(observations, [&](const std::string& name) { return members.find(name); }, builder);
  } else {
    add_padded(observations, find_lengths(members), builder);
  }
}

}  // namespace crtr

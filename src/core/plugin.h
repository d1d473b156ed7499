#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

namespace crtr {

/// A library that is slow to load, and so is loaded on first use. A build may leave it out.
struct Plugin {
  std::string_view name;
  std::string_view needed_for;
  std::string_view build_option;

  /// Throws Error if the library is missing.
  void* function(const char* symbol) const;
};

constexpr Plugin kTorchPlugin{"crtr_torch", "train, or score through LibTorch", "CRTR_TRAIN"};
constexpr Plugin kArrowPlugin{"crtr_arrow", "read or write Parquet and Arrow", "CRTR_ARROW"};
constexpr Plugin kCodecsPlugin{"crtr_codecs", "unpack Zarr, or HDF5's extra filters",
                               "CRTR_CODECS"};

/// Libraries to load in turn: a torch's own, and last a back end that was built against them. With
/// none, the back end is the one beside this library. Throws Error if no back end can be had.
using FindTorch = std::function<std::vector<std::filesystem::path>()>;

/// For programs that live among Python's packages. Call it before any thread needs the back end.
void find_torch_with(FindTorch find);

}  // namespace crtr

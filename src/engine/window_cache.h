#pragma once

#include "encoders/table.h"
#include "encoders/window/window_keys.h"
#include "engine/kernels.h"
#include "engine/memory.h"

namespace crtr::engine {

/// One thread's direct-mapped cache of a network's results for windows. Hits and misses are added
/// up in the same order, so it never changes an answer.
class WindowCache {
 public:
  /// Reads `count` inputs from `first` on, and leaves in `missing` the windows that it lacks.
  void look_up(const Architecture& network, const Observations& inputs, std::size_t first,
               std::size_t count, Bags& missing);
  /// Takes the results for those, and writes the sum of each input's windows.
  void add_up(const Kernels& kernels, Rows<const float> fresh, int width, Rows<float> sums);

 private:
  static constexpr std::uint32_t kSlots = 4096;

  WindowKeys finder_;
  std::vector<std::uint64_t> keys_;  ///< By slot.
  Buffer<float> results_;            ///< By slot, and after those the fresh ones.
  std::vector<std::uint64_t> missing_keys_;
  Bags uses_;  ///< For each input, its rows of `results_`.
};

}  // namespace crtr::engine

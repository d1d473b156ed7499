#pragma once

#include <vector>

#include "engine/canvas.h"
#include "engine/memory.h"

namespace crtr::engine {

/// A first convolution, over one-hot cells. It works out only the pixels around those cells that
/// differ from the last board's.
class RunningStem {
 public:
  struct Weights {
    Rows<const float> table;  ///< A row for each tap, plane and category.
    const float* bias = nullptr;
    int categories = 0;
  };

  /// The sums for the planes in `cells`, as one image that lasts until the next call.
  const float* convolve(const Kernels& kernels, const Weights& weights, std::span<const Cell> cells,
                        const Canvas& canvas);

 private:
  void mark_changes(std::span<const Cell> cells, const Canvas& canvas);

  std::pair<int, int> sides_;
  std::vector<Cell> cells_;
  std::vector<std::uint8_t> is_stale_;
  std::vector<std::uint32_t> changed_, picks_;
  hwy::AlignedVector<float> sums_;
};

}  // namespace crtr::engine

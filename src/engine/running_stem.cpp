#include "engine/running_stem.h"

#include <algorithm>

#include "encoders/cell_scan.h"

namespace crtr::engine {
namespace {

/// Calls `visit(place, tap)` for a pixel and its neighbours.
template <class Visit>
void for_each_tap(const Canvas& canvas, int row, int col, const Visit& visit) {
  for (int y = std::max(row - 1, 0); y < std::min(row + 2, canvas.rows); ++y) {
    for (int x = std::max(col - 1, 0); x < std::min(col + 2, canvas.cols); ++x)
      visit(y * canvas.cols + x, 3 * (y - row + 1) + x - col + 1);
  }
}

}  // namespace

void RunningStem::mark_changes(std::span<const Cell> cells, const Canvas& canvas) {
  const int pixels = canvas.rows * canvas.cols;
  const std::pair sides(canvas.rows, canvas.cols);
  const bool is_new = std::exchange(sides_, sides) != sides;
  is_stale_.assign(pixels, is_new ? 1 : 0);
  if (is_new) {
    sums_.assign(canvas.image_stride, 0);
    changed_.reserve(cells.size());
  } else {
    find_changes(cells_, cells, changed_);
    for (const std::uint32_t cell : changed_) {
      const int pixel = static_cast<int>(cell) % pixels;
      for_each_tap(canvas, pixel / canvas.cols, pixel % canvas.cols,
                   [&](int place, int /*tap*/) { is_stale_[place] = 1; });
    }
  }
  cells_.assign(cells.begin(), cells.end());
}

const float* RunningStem::convolve(const Kernels& kernels, const Weights& weights,
                                   std::span<const Cell> cells, const Canvas& canvas) {
  mark_changes(cells, canvas);
  const int pixels = canvas.rows * canvas.cols;
  const int planes = static_cast<int>(cells.size()) / pixels;
  canvas.for_each(1, 1, [&](int image, int row, int col, std::size_t pixel) {
    if (is_stale_[pixel] == 0) return;
    picks_.clear();
    for (int plane = 0; plane < planes; ++plane) {
      for_each_tap(canvas, row, col, [&](int place, int tap) {
        picks_.push_back((tap * planes + plane) * weights.categories +
                         cells[plane * pixels + place]);
      });
    }
    kernels.sum_rows(weights.table, picks_.data(), static_cast<int>(picks_.size()), canvas.channels,
                     weights.bias, &sums_[canvas.at(image, row, col)]);
  });
  return sums_.data();
}

}  // namespace crtr::engine

#include "encoders/cell_scan.h"

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>

namespace crtr {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::FixedTag<Cell, 8> kCells;
constexpr std::size_t kStep = hn::MaxLanes(kCells);

constexpr std::size_t kBlock = 4 * kStep;
using Block = std::array<hn::Vec<decltype(kCells)>, kBlock / kStep>;

/// Past the end of `cells` it holds zeros.
HWY_INLINE Block block_at(std::span<const Cell> cells, std::size_t first) {
  Block block;
  HWY_UNROLL(4)
  for (std::size_t v = 0; v < block.size(); ++v) {
    const std::size_t at = std::min(first + v * kStep, cells.size());
    block[v] = at + kStep <= cells.size() ? hn::LoadU(kCells, &cells[at])
                                          : hn::LoadN(kCells, cells.data() + at, cells.size() - at);
  }
  return block;
}

/// `mark(first)` gives a block that is not zero at the places to be found.
template <class Mark>
void find_places(std::size_t size, std::vector<std::uint32_t>& places, const Mark& mark) {
  places.clear();
  for (std::size_t first = 0; first < size; first += kBlock) {
    const Block marks = mark(first);
    const auto any = hn::Or(hn::Or(marks[0], marks[1]), hn::Or(marks[2], marks[3]));
    if (hn::AllTrue(kCells, hn::Eq(any, hn::Zero(kCells)))) continue;
    std::uint64_t bits = 0;
    HWY_UNROLL(4)
    for (std::size_t v = 0; v < marks.size(); ++v)
      bits |= hn::BitsFromMask(kCells, hn::Ne(marks[v], hn::Zero(kCells))) << v * kStep;
    for (; bits != 0 && first + std::countr_zero(bits) < size; bits &= bits - 1)
      places.push_back(first + std::countr_zero(bits));
  }
}

}  // namespace

void find_anchors(std::span<const Cell> cells, const Windows& windows,
                  std::vector<std::uint32_t>& places) {
  find_places(cells.size(), places, [&](std::size_t first) {
    const Block some = block_at(cells, first);
    Block marks;
    marks.fill(hn::Zero(kCells));
    for (const Cell kind : windows.anchors) {
      HWY_UNROLL(4)
      for (std::size_t v = 0; v < marks.size(); ++v)
        marks[v] =
            hn::Or(marks[v], hn::VecFromMask(kCells, hn::Eq(some[v], hn::Set(kCells, kind))));
    }
    return marks;
  });
  std::erase_if(places, [&](std::uint32_t place) { return cells[place] == windows.background; });
}

void find_changes(std::span<const Cell> before, std::span<const Cell> after,
                  std::vector<std::uint32_t>& places) {
  find_places(after.size(), places, [&](std::size_t first) {
    const Block old = block_at(before, first);
    Block marks = block_at(after, first);
    HWY_UNROLL(4)
    for (std::size_t v = 0; v < marks.size(); ++v) marks[v] = hn::Xor(marks[v], old[v]);
    return marks;
  });
}

Cell largest_cell(std::span<const Cell> cells) {
  Cell largest = 0;
  for (const Cell cell : cells) largest = std::max(largest, cell);
  return largest;
}

}  // namespace crtr

#pragma once

#include <unordered_map>

#include "core/fail.h"
#include "crtr/features.h"
#include "crtr/recipe.h"
#include "encoders/cell_scan.h"
#include "encoders/encoder.h"
#include "encoders/window/window_keys.h"

namespace crtr {

/// Deep Sets over the square of cells around each anchor. Its rows go by place in the window, in
/// reading order, then kind. On a board of fixed size, the anchor's places follow.
class WindowEncoder final : public EncoderKind {
 public:
  bool sums_parts() const override { return true; }
  bool takes_any_size(const Architecture& network) const override {
    return network.windows.background >= 0;
  }
  /// It cannot tell padding from the outside of the board.
  bool wants_padding() const override { return false; }
  bool can_be_symmetric() const override { return true; }
  Summing summing(const Architecture& network) const override {
    return WindowKeys::suit(network) ? Summing::cached_windows : Summing::incremental;
  }

  void fit(Architecture& network, const Recipe& recipe, const Features* features) const override {
    if (features == nullptr) return;
    const std::optional<Cell> padding = features->padding();
    network.windows = {recipe.radius, features->anchors(), padding ? int{*padding} : -1,
                       std::min(recipe.pooled_depth, recipe.depth)};
  }

  void check(const Architecture& network) const override {
    const Windows& windows = network.windows;
    if (windows.anchors.empty())
      fail("the window encoder needs a domain whose boards have anchors");
    if (network.planes() > 1) fail("the window encoder cannot read a state and a goal together");
    check_range("radius", windows.radius, 0, 64);
    check_range("an anchor", std::ranges::max(windows.anchors), 0, network.input.categories - 1);
    check_range("the background", windows.background, -1, network.input.categories - 1);
    check_range("pooled_depth", windows.pooled_depth, 0, network.depth);
    if (windows.pooled_depth % 2 != 0)
      fail("pooled_depth must be even, not {}", windows.pooled_depth);
  }

  Runs runs(const Architecture& network) const override {
    return {network.windows.side() * network.windows.side(), network.input.categories};
  }
  std::int64_t stem_inputs(const Architecture& network) const override {
    return EncoderKind::stem_inputs(network) + (takes_any_size(network) ? 0 : network.input.size());
  }

  void find_parts(const Architecture& network, std::span<const Cell> cells,
                  std::vector<std::uint32_t>& places) const override {
    find_anchors(cells, network.windows, places);
  }

  void add_bag(const Architecture& network, const InputPart& part, Bags& bags) const override {
    const auto [cells, board, place] = part;
    const int radius = network.windows.radius;
    const int side = network.windows.side();
    const int background = network.windows.background;
    const int categories = network.input.categories;
    const int top = place / board.cols - radius;
    const int left = place % board.cols - radius;
    const int bottom = std::min(top + side, board.rows);
    const int right = std::min(left + side, board.cols);
    std::uint32_t* pick = bags.open(side * side + 1);
    for (int row = std::max(top, 0); row < bottom; ++row) {
      const int col = std::max(left, 0);
      std::uint32_t start = ((row - top) * side + col - left) * categories;
      const auto line = cells.subspan(row * board.cols + col, right - col);
      if (background < 0) {
        for (std::uint32_t i = 0; i < line.size(); ++i) pick[i] = start + i * categories + line[i];
        pick += line.size();
        continue;
      }
      for (const Cell kind : line) {
        *pick = start + kind;
        pick += kind != background ? 1 : 0;
        start += categories;
      }
    }
    if (!takes_any_size(network)) *pick++ = side * side * categories + place;
    bags.close(pick);
  }

  void fill_batch(const Architecture& network, const Observations& inputs, Bags& parts,
                  Bags& uses) const override {
    if (!WindowKeys::suit(network)) return EncoderKind::fill_batch(network, inputs, parts, uses);
    WindowKeys finder;
    std::unordered_map<std::uint64_t, std::uint32_t> numbers;
    const std::size_t size = inputs.layout.size();
    for (std::size_t input = 0; input < inputs.count(); ++input) {
      const auto cells = std::span(inputs.cells).subspan(input * size, size);
      uses.scratch.clear();
      for (const auto [key, place] : finder.of(cells, network, inputs.layout)) {
        const auto [entry, fresh] = numbers.try_emplace(key, parts.count());
        if (fresh) add_bag(network, {cells, inputs.layout, place}, parts);
        uses.scratch.push_back(entry->second);
      }
      std::ranges::sort(uses.scratch);
      uses.add(uses.scratch);
    }
  }

  bool update(const Architecture& network, const InputPart& part,
              BagChange& change) const override {
    const auto [cells, board, place] = part;
    const Windows& windows = network.windows;
    const int side = windows.side();
    if (8 * std::ssize(change.changed) > std::ptrdiff_t{side} * side) return false;
    const int top = place / board.cols - windows.radius;
    const int left = place % board.cols - windows.radius;
    for (const std::uint32_t cell : change.changed) {
      const int row = static_cast<int>(cell) / board.cols - top;
      const int col = static_cast<int>(cell) % board.cols - left;
      if (row < 0 || row >= side || col < 0 || col >= side) continue;
      const int start = (row * side + col) * network.input.categories;
      const Cell before = change.before[cell];
      if (cells[cell] != windows.background) change.added.push_back(start + cells[cell]);
      if (before != windows.background) change.removed.push_back(start + before);
    }
    return true;
  }
};

}  // namespace crtr

#pragma once

#include <array>

#include "core/fail.h"
#include "crtr/recipe.h"
#include "encoders/encoder.h"

namespace crtr {

/// A sum of embeddings, one for every two cells. Its rows go by pair (0 and 1, 0 and 2, ...), then
/// the first cell's kind, then the second's.
class PairsEncoder final : public EncoderKind {
 public:
  /// The table grows with the fourth power of a board's side, and one recipe serves every size.
  void fit(Architecture& network, const Recipe& recipe,
           const Features* /*features*/) const override {
    constexpr double kLargestTable = 16e6;
    constexpr int kDenseWidth = 256;
    const double inputs =
        static_cast<double>(network.input.size()) * network.input.categories * network.planes();
    if (network.input.size() > 1 && inputs * inputs / 2 * recipe.pair_width <= kLargestTable) {
      network.pair_width = recipe.pair_width;
      return;
    }
    network.encoder = Encoder::dense;
    network.width = std::max(network.width, kDenseWidth);
  }

  void check(const Architecture& network) const override {
    check_range("pair_width", network.pair_width, 1, 8192);
    const auto cells = static_cast<double>(network.input.size()) * network.planes();
    const double kinds = network.input.categories;
    check_range("the size of the table of pairs",
                cells * (cells - 1) / 2 * kinds * kinds * network.pair_width, 1, 2.5e8);
  }

  Runs runs(const Architecture& network) const override {
    const auto cells = static_cast<std::int64_t>(network.input.size()) * network.planes();
    const std::int64_t kinds = network.input.categories;
    return {cells * (cells - 1) / 2, kinds * kinds};
  }
  std::string table() const override { return "pairs.weight"; }
  std::int64_t stem_inputs(const Architecture& network) const override {
    return network.pair_width;
  }
  double fan_in(const Architecture& network, std::string_view tensor) const override {
    return tensor == table() ? kQuietTable : network.pair_width;
  }

  void add_bag(const Architecture& network, const InputPart& part, Bags& bags) const override {
    // Pairs are written in whole blocks, which become vector instructions and spill into the next.
    constexpr std::size_t kPairsAtOnce = 8;
    const std::span<const Cell> cells = part.cells;
    const std::size_t count = cells.size();
    const std::uint32_t kinds = network.input.categories;
    const std::uint32_t per_pair = kinds * kinds;
    bags.scratch.resize(count + kPairsAtOnce);
    std::uint32_t* const as_second = bags.scratch.data();
    for (std::uint32_t i = 0; i < count; ++i) as_second[i] = i * per_pair + cells[i];
    std::uint32_t* const start = bags.open(count * count / 2 + kPairsAtOnce);
    std::uint32_t* pick = start;
    for (std::size_t first = 0; first + 1 < count; pick += count - ++first) {
      const std::uint32_t with_first = (pick - start - first - 1) * per_pair + cells[first] * kinds;
      for (std::size_t done = 0; first + 1 + done < count; done += kPairsAtOnce) {
        std::array<std::uint32_t, kPairsAtOnce> block{};
        for (std::size_t i = 0; i < kPairsAtOnce; ++i)
          block[i] = with_first + as_second[first + 1 + done + i];
        std::ranges::copy(block, pick + done);
      }
    }
    bags.close(pick);
  }

  bool update(const Architecture& network, const InputPart& part,
              BagChange& change) const override {
    // A changed cell costs two rows for each other cell.
    constexpr std::size_t kCellsPerChange = 8;
    const std::span<const Cell> cells = part.cells;
    const std::span<const Cell> before = change.before;
    if (kCellsPerChange * change.changed.size() > cells.size()) return false;
    const std::uint32_t kinds = network.input.categories;
    const auto count = static_cast<std::uint32_t>(cells.size());
    for (const std::uint32_t place : change.changed) {
      for (std::uint32_t other = 0; other < count; ++other) {
        if (other <= place && cells[other] != before[other]) continue;
        const auto [low, high] = std::minmax(place, other);
        const std::uint32_t pair = low * (2 * count - low - 1) / 2 + high - low - 1;
        change.added.push_back((pair * kinds + cells[low]) * kinds + cells[high]);
        change.removed.push_back((pair * kinds + before[low]) * kinds + before[high]);
      }
    }
    return true;
  }
  /// Where every move changes many cells, even comparing is wasted.
  int backoff() const override { return 15; }
};

}  // namespace crtr

#pragma once

#include "core/fail.h"
#include "encoders/encoder.h"

namespace crtr {

/// A multilayer perceptron that reads whether each of some sets of cells has an odd number that are
/// on. Its rows go by set, then even or odd.
class ParitiesEncoder final : public EncoderKind {
 public:
  static constexpr std::size_t kMostCells = 1024;

  static void check_input(const Layout& input) {
    if (input.categories != 2 || input.size() > kMostCells)
      fail("the encoder parities reads at most {} cells, each of which is 0 or 1", kMostCells);
  }

  void check(const Architecture& network) const override {
    check_input(network.input);
    check_range("the number of parities", network.parities.size(), 1, kMostCells);
    for (const std::vector<int>& set : network.parities) {
      for (const int cell : set) check_range("a parity's cell", cell, 0, network.input.size() - 1);
    }
  }

  Runs runs(const Architecture& network) const override {
    return {std::ssize(network.parities) * network.planes(), 2};
  }

  void add_bag(const Architecture& network, const InputPart& part, Bags& bags) const override {
    std::uint32_t* pick = bags.open(runs(network).count);
    std::uint32_t row = 0;
    for (std::size_t first = 0; first < part.cells.size(); first += network.input.size()) {
      for (const std::vector<int>& set : network.parities) {
        std::uint32_t on = 0;
        for (const int cell : set) on += part.cells[first + cell];
        *pick++ = row + on % 2;
        row += 2;
      }
    }
    bags.close(pick);
  }
};

}  // namespace crtr

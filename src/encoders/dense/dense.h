#pragma once

#include "encoders/encoder.h"

namespace crtr {

/// A multilayer perceptron. Its rows go by cell, then kind.
class DenseEncoder final : public EncoderKind {
 public:
  bool reads_numbers() const override { return true; }

  Runs runs(const Architecture& network) const override {
    return {static_cast<std::int64_t>(network.input.size()) * network.planes(),
            network.reads_one_hot() ? network.input.categories : 1};
  }

  void add_bag(const Architecture& network, const InputPart& part, Bags& bags) const override {
    const std::uint32_t kinds = network.input.categories;
    const std::span<const Cell> cells = part.cells;
    std::uint32_t* pick = bags.open(cells.size());
    for (std::uint32_t i = 0; i < cells.size(); ++i) *pick++ = i * kinds + cells[i];
    bags.close(pick);
  }

  bool update(const Architecture& network, const InputPart& part,
              BagChange& change) const override {
    if (2 * change.changed.size() >= part.cells.size()) return false;
    const std::uint32_t kinds = network.input.categories;
    for (const std::uint32_t place : change.changed) {
      change.added.push_back(place * kinds + part.cells[place]);
      change.removed.push_back(place * kinds + change.before[place]);
    }
    return true;
  }
};

}  // namespace crtr

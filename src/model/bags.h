#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crtr/model.h"

namespace crtr {

/// One-hot inputs without their zeros: the rows of a network's first table that they add up. An
/// input makes one bag of rows, or one for each of its anchors or terms.
class Bags {
 public:
  /// Reads `count` network inputs from `first` on.
  void fill(const Architecture& network, const Observations& inputs, std::size_t first,
            std::size_t count);

  // For filling by hand, after which bags have no owners.
  void clear();
  void add(std::span<const std::uint32_t> picks);
  void add_term(std::span<const Cell> cells);
  /// The window around cell number `place`, or for another encoder the whole input.
  void add_part(std::span<const Cell> cells, const Architecture& network, const Layout& board,
                int place);

  std::size_t count() const { return starts_.size() - 1; }
  std::span<const std::uint32_t> operator[](std::size_t bag) const {
    return {picks_.data() + starts_[bag], starts_[bag + 1] - starts_[bag]};
  }
  /// If every bag picks one row from each run of this many, that number, and otherwise 0.
  std::size_t run() const { return run_; }
  /// Which input the bag belongs to, counted from `first`.
  std::size_t owner(std::size_t bag) const { return owners_[bag]; }

 private:
  void add_cells(std::span<const Cell> cells, std::uint32_t categories);
  void add_pairs(std::span<const Cell> cells, std::uint32_t categories);
  void add_window(std::span<const Cell> cells, const Architecture& network, const Layout& board,
                  int place);
  /// Room for up to `most` picks, which `close` makes a bag.
  std::uint32_t* open(std::size_t most);
  void close(const std::uint32_t* end);

  std::vector<std::uint32_t> picks_;
  std::vector<std::uint32_t> places_;  ///< Working memory.
  std::vector<std::size_t> starts_{0};
  std::vector<std::size_t> owners_;
  std::size_t run_ = 0;
};

}  // namespace crtr

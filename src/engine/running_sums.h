#pragma once

#include <vector>

#include "encoders/table.h"
#include "engine/packer.h"

namespace crtr::engine {

/// An encoder's table in fixed point, in 16 bits or fewer unless `precision` is fp32.
FixedTable pack_fixed_table(Packer& packer, const Architecture& network, const Tensor& weights,
                            std::span<const float> bias, Precision precision);

/// One thread's accumulator, as in NNUE. A search asks about states that are a move or two apart,
/// so each sum of a table's rows is updated from the last input's, by the cells that changed. The
/// table holds whole numbers, so this gives just what adding up from nothing would.
class RunningSums {
 public:
  /// Reads `count` inputs from `first` on, and returns a row for each, or for each of its parts.
  Rows<const float> add_up(const Kernels& kernels, const Architecture& network,
                           const FixedTable& table, const Observations& inputs, std::size_t first,
                           int count);

  /// The rows of input i end at `ends()[i]`.
  std::span<const int> ends() const { return ends_; }

 private:
  Layout board_;
  int pause_ = 0;     ///< Inputs to go before an update is tried again.
  BagChange change_;  ///< Its `before` is in the inputs, or after those in `kept_`.
  std::vector<Cell> kept_;
  std::vector<std::uint32_t> places_, last_places_;
  Buffer<std::int32_t> sums_, last_sums_;
  Bags fresh_;
  Buffer<float> results_;
  std::vector<int> ends_;
};

}  // namespace crtr::engine

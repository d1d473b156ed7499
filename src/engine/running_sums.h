#pragma once

#include <vector>

#include "crtr/model.h"
#include "engine/packer.h"
#include "model/bags.h"

namespace crtr::engine {

/// The table of a dense, window or pairs encoder, in 16 bits or fewer unless `precision` is fp32.
FixedTable pack_fixed_table(Packer& packer, const Architecture& network, const Tensor& weights,
                            std::span<const float> bias, Precision precision);

/// One thread's sums of a network's first table. A search asks about states that are a move or two
/// apart, so each sum is updated from the last input's, by the cells that changed. The table holds
/// whole numbers, so this gives just what adding up from nothing would.
class RunningSums {
 public:
  /// Reads `count` inputs from `first` on, and returns a row for each, or for each of its windows.
  Rows<const float> add_up(const Kernels& kernels, const Architecture& network,
                           const FixedTable& table, const Observations& inputs, std::size_t first,
                           int count);

  /// The rows of input i end at `ends()[i]`.
  std::span<const int> ends() const { return ends_; }

 private:
  /// Each fills `added_` and `removed_`, or says that it is cheaper to start from nothing.
  bool change_cells(std::span<const Cell> cells, std::uint32_t categories);
  bool change_pairs(std::span<const Cell> cells, std::uint32_t categories);
  bool change_window(std::span<const Cell> cells, const Architecture& network, int place);

  Layout board_;
  int pause_ = 0;               ///< Inputs to go before an update is tried again.
  std::span<const Cell> last_;  ///< In the inputs, or after those in `kept_`.
  std::vector<Cell> kept_;
  std::vector<std::uint32_t> changed_, added_, removed_;
  /// The cells that have a sum: the anchors, or without windows just cell 0.
  std::vector<std::uint32_t> places_, last_places_;
  Buffer<std::int32_t> sums_, last_sums_;
  Bags fresh_;
  Buffer<float> results_;
  std::vector<int> ends_;
};

}  // namespace crtr::engine

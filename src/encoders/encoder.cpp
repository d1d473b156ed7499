#include "encoders/encoder.h"

namespace crtr {

void EncoderKind::fill(const Architecture& network, const Observations& inputs, std::size_t first,
                       std::size_t count, Bags& parts, Bags& uses) const {
  parts.clear(sums_parts() ? 0 : runs(network).rows);
  uses.clear();
  // Room for all at once, where doubling would copy a large batch several times.
  if (!sums_parts()) parts.reserve((count + 1) * runs(network).count);
  const Layout& board = takes_any_size(network) ? inputs.layout : network.input;
  const std::size_t size = board.size() * network.planes();
  for (std::size_t input = first; input < first + count; ++input) {
    const auto cells = std::span(inputs.cells).subspan(input * size, size);
    find_parts(network, cells, uses.scratch);
    for (std::uint32_t& place : uses.scratch) {
      add_bag(network, {cells, board, static_cast<int>(place)}, parts);
      place = parts.count() - 1;
    }
    uses.add(uses.scratch);
  }
}

}  // namespace crtr

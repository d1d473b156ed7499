#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace crtr {

/// The positions of the values, from the lowest up.
inline std::vector<std::size_t> order_of(std::span<const float> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return values[i]; });
  return order;
}

}  // namespace crtr

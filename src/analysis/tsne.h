#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace crtr {

/// Exact t-SNE (van der Maaten and Hinton, 2008) of rows of `dimensions` values. Its time grows
/// with the square of their number, so it suits up to a thousand or so.
std::vector<std::array<double, 2>> tsne(std::span<const float> points, std::size_t dimensions);

}  // namespace crtr

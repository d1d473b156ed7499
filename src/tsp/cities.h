#pragma once

#include <cstdint>
#include <vector>

#include "crtr/rules.h"

namespace crtr::tsp {

constexpr int kNoMate = -1;

/// Reads a problem's context where it lies, so making one costs nothing. Move `i` visits city `i`,
/// counted from 0. A plan visits each once, starting with any, and its last move also returns.
class Cities {
 public:
  explicit Cities(const Problem& problem);

  int count() const;
  bool is_symmetric() const;
  /// Under the file's own rounding. From a city to itself it is 0.
  Cost distance(int from, int to) const;
  /// The city that must be next to this one in the tour, or kNoMate. Only symmetric problems have
  /// mates.
  int mate(int city) const;
};

/// `distances` go row by row. `mates` may be empty.
Problem problem_of_matrix(int count, std::span<const Cost> distances, std::span<const int> mates);

}  // namespace crtr::tsp

#pragma once

#include "tsp/cities.h"

namespace crtr::tsp {

template <class Value>
class Square {
 public:
  Square() = default;
  explicit Square(std::size_t side) : side_(side), values_(side * side) {}

  Value* operator[](std::size_t row) { return &values_[row * side_]; }
  const Value* operator[](std::size_t row) const { return &values_[row * side_]; }

 private:
  std::size_t side_ = 0;
  std::vector<Value> values_;
};

/// Held and Karp's relaxation. Each city gets a toll for leaving and one for entering, which
/// changes all tours alike, and the tolls are set so that the shortest spanning tree is nearly a
/// tour.
struct Relaxation {
  explicit Relaxation(const Cities& cities);

  Cost tolled(int from, int to) const { return distances[from][to] + leaving[from] + entering[to]; }

  int count;
  bool is_symmetric;
  bool is_whole = true;  ///< Whether all distances are whole numbers.
  Square<Cost> distances;
  std::vector<int> mates;
  std::vector<Cost> leaving, entering;
  /// With tolls, the cheaper way round. Between mates it is lower than any other.
  Square<Cost> weights;
  /// The shortest tree on all cities but the first: each one's parent, or -1.
  std::vector<int> parents;
  Square<float> usage;     ///< The share of the trees on the way that had the edge.
  Square<float> nearness;  ///< How much the bound rises if it must be used: Helsgaun's alpha.
  Cost bound = 0;
};

}  // namespace crtr::tsp

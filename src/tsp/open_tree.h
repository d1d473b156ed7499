#pragma once

#include "tsp/relaxation.h"

namespace crtr::tsp {

using City = std::uint16_t;

struct Edge {
  City one, other;
};

inline bool is_open(const std::uint64_t* open, int city) {
  return (open[city / 64] >> city % 64 & 1) != 0;
}

/// Keeps the shortest spanning tree of the open cities as they are visited one by one.
class TreeMender {
 public:
  /// `all` must outlive it.
  explicit TreeMender(const Relaxation& all);

  Cost length_of(Edge edge) const {
    return std::min(all_.tolled(edge.one, edge.other), all_.tolled(edge.other, edge.one));
  }
  /// The other cities, by their weight from this one.
  std::span<const City> neighbours(int city) const {
    return {by_weight_[city], static_cast<std::size_t>(all_.count - 1)};
  }

  /// Takes `city`, which is no longer open, out of the tree, whose last edge is then unused.
  /// Returns the change in its length.
  Cost remove(City city, const std::uint64_t* open, std::span<Edge> edges) const;

 private:
  const Relaxation& all_;
  Square<City> by_weight_;
};

}  // namespace crtr::tsp

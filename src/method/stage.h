#pragma once

#include "method/order.h"
#include "method/words.h"

namespace crtr::method {

/// A word that leaves all earlier slots solved.
struct Macro {
  Word word;
  MoveBits first_moves = 0;
  Parity parity = 0;
};

/// The macros of one stage, in a tree of the points that each brings to that stage's slot, to the
/// next one's, and so on. A walk down it finds those that solve several slots at once.
class Stage {
 public:
  /// The most slots that the tree tells of.
  static constexpr std::size_t kDepth = 12;

  Stage() = default;
  /// `macros` go from the shortest to the longest, and `effects` has what each does.
  Stage(std::vector<Macro> macros, std::span<const Shuffle> effects, const Order& order,
        std::size_t stage);

  const std::vector<Macro>& macros() const { return macros_; }

  /// Of those that solve the stage's own slot, if there is any.
  const Macro* shortest_for(std::span<const Look> looks) const;

  /// Calls `visit(numbers, solved)` with the shortest macros that solve one more slot of `looks`,
  /// with those that solve two, and so on up to `deepest`.
  template <class Visit>
  void find(std::span<const Look> looks, const Visit& visit, std::size_t deepest = kDepth) const {
    if (!macros_.empty()) descend(nodes_[0], 0, std::min(deepest, wanted_.size()), looks, visit);
  }

 private:
  struct Node {
    std::uint32_t first_child = 0;
    std::uint32_t first_listed = 0;
    std::uint16_t children = 0;
    std::uint16_t listed = 0;
  };

  void grow(std::size_t node, std::span<std::uint32_t> numbers, std::size_t depth);
  Point key(std::uint32_t number, std::size_t depth) const {
    return keys_[number * wanted_.size() + depth];
  }

  template <class Visit>
  void descend(const Node& node, std::size_t depth, std::size_t deepest,
               std::span<const Look> looks, const Visit& visit) const {
    const auto listed = std::span(listed_).subspan(node.first_listed, node.listed);
    while (depth > 0 && node.children == 0 && depth < deepest &&
           looks[key(listed[0], depth)] == wanted_[depth])
      ++depth;
    if (depth > 0) visit(listed, depth);
    if (depth == deepest) return;
    const Look wanted = wanted_[depth];
    for (std::size_t child = node.first_child; child < node.first_child + node.children; ++child) {
      if (looks[sources_[child]] == wanted)
        descend(nodes_[child], depth + 1, deepest, looks, visit);
    }
  }

  std::vector<Macro> macros_;
  Looks wanted_;
  std::vector<Point> keys_;
  std::vector<Node> nodes_;
  std::vector<Point> sources_;  ///< For each node, the point that leads to it.
  std::vector<std::uint32_t> listed_;
};

}  // namespace crtr::method

#pragma once

#include <map>

#include "pddl/why/ways.h"

namespace crtr::pddl {

/// All that a goal needs and cannot have. The cause is where that ends: at something that no action
/// can supply, or in a circle that nothing leads into.
class NeedGraph {
 public:
  /// Of nodes. The first node is the goal, and has no literal.
  using Path = std::vector<std::size_t>;

  struct Cause {
    enum class Kind : std::uint8_t {
      ending,  ///< Of the last node.
      start,   ///< The last node should have been true there.
      circle   ///< The last node is an earlier one.
    };

    Kind kind;
    Path path;
  };
  /// The best way to a node that lacks what no action supplies.
  struct Ending {
    std::optional<Way> way;
    std::size_t lack = 0;
    bool is_telling = false;      ///< It lacks only a value, or a fact that the task has swapped.
    bool is_absurd = false;       ///< Its objects are against an equality.
    std::vector<Way> whole_ways;  ///< Some that lack nothing.
    std::vector<GroundLiteral> needs;  ///< Of the other ways that lack least.
  };

  /// All must outlive it. With `is_exact`, a way that lacks nothing ends a path.
  NeedGraph(const Task& task, const Condition& goal, WayFinder& finder, bool is_exact)
      : task_(task), goal_(goal), finder_(finder), is_exact_(is_exact), nodes_(1) {}

  Cause find_cause();
  const GroundLiteral& literal(std::size_t node) const { return nodes_[node].literal; }
  void for_each_way(std::size_t node, const WayFinder::OnWay& on_way);
  Ending ending_of(std::size_t node);

 private:
  struct Node {
    GroundLiteral literal;
    std::size_t parent = 0;
    double choices = 1;  ///< About how many paths are as good as the one to it.
    Path needs;
  };
  using Edges = std::vector<Path>;

  void add_needs(std::size_t node, const std::vector<GroundLiteral>& needs);
  bool is_misplaced(const GroundLiteral& wanted);
  bool is_place(std::size_t node, std::span<const GroundLiteral> needs) const;
  Path path_to(std::size_t node) const;
  Cause dead_end(std::size_t node);
  Edges without_dead_ends() const;
  Cause circle_in(const Edges& forward);

  const Task& task_;
  const Condition& goal_;
  WayFinder& finder_;
  bool is_exact_;
  std::vector<Node> nodes_;
  std::map<GroundLiteral, std::size_t> places_;
  std::size_t explored_ = 0;
};

}  // namespace crtr::pddl

#pragma once

#include "pddl/terms/detours.h"

// The numbers that a task's fixed facts and costs give its objects.
namespace crtr::pddl {

constexpr float kNoNumber = -1;

/// A fixed relation among objects of one kind, or the costs between them. Without a circle it is a
/// *scale*, such as of floors or of levels of fuel, and otherwise a *map*.
struct Measure {
  struct Road {
    Object from;
    float length;
  };

  bool is_scale() const { return roads_to.empty(); }
  bool has(Object object) const { return heights[object] != kNoNumber; }
  /// On a map, from each object to the nearest of `places`.
  std::vector<float> distances_to(std::span<const Object> places) const;

  std::uint64_t name = 0;  ///< The same in every task of the domain.
  /// By object. On a scale it is the longest way up to it, and on a map it is 0.
  std::vector<float> heights;
  std::vector<std::vector<Road>> roads_to;  ///< By object.
  std::size_t roads = 0;
  bool skips_levels = false;
};

/// Threads share it as a constant.
struct Measures {
  struct Number {
    /// An order is a scale on which one step may pass many levels.
    enum class Of : std::uint8_t { cost, scale, order, map };

    std::uint64_t name;
    float value;
    Of of;
  };

  Measures(const Task& task, const Graph& graph);

  /// A hash of the fixed binary facts that hold between two objects of different kinds.
  std::uint64_t bonds_between(Object first, Object second) const {
    const auto found = bonds.find(std::uint64_t{first} << 32 | second);
    return found == bonds.end() ? 0 : found->second;
  }

  std::vector<Measure> all;
  std::unordered_map<std::uint64_t, std::uint64_t> bonds;
  std::unordered_map<std::uint64_t, Detour> detours;
  /// By object: its heights, its own costs, and on each map how far it is from the nearest place
  /// that the goal names, and from the nearest that it does not.
  std::vector<std::vector<Number>> numbers;
  /// By predicate: whether it has one argument, and is true of one object at most.
  std::vector<bool> is_token;
  /// By predicate: whether every action adds as many of its atoms as it deletes.
  std::vector<bool> is_conserved;
};

}  // namespace crtr::pddl

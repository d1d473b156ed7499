#pragma once

#include <cstdint>
#include <vector>

#include "crtr/choice.h"

namespace crtr {

/// A place in the table of searches.
enum class Algorithm : std::uint8_t { bestfs, greedy, astar, beam, lazy, anytime, stages, ends };
std::vector<std::string_view> names_of(Algorithm tag);

/// What greedy search does about visited states: pass over them, or stop at the first repeat.
enum class GreedyRule : std::uint8_t { unvisited, stop };
constexpr auto names_of(GreedyRule /*tag*/) { return name_list("unvisited", "stop"); }

struct SearchSettings {
  Algorithm algorithm = Algorithm::bestfs;
  std::int64_t budget = 6000;  ///< Most nodes, the start and the goal included.
  int top_k = 0;               ///< Children kept per expansion; 0 keeps all.
  double weight = 2;           ///< A* orders by moves made + weight * moves estimated.
  int width = 0;               ///< Nodes per round of A* or beam; 0 means 16 and 256.
  GreedyRule greedy_rule = GreedyRule::unvisited;
  double seconds = 0;         ///< Per instance; 0 means no limit.
  double memory_mb = 4096;    ///< Per instance.
  std::int64_t shorten = -1;  ///< States the plan shortener may visit; see `shortener_budget`.
  /// Spend all of `seconds` on a cheaper plan. A search that is stopped reports its best so far.
  bool improve = false;
  int detours = 0;  ///< How many a solved search reports, at most.
  /// The share of a state's surprise that its children inherit, in an anytime search.
  double retention = 0.8;
  /// Added at random to the rank of each move in an anytime search, so that training explores.
  double noise = 0;
  std::uint64_t seed = 0;  ///< Of that noise, and of the parts that such a search takes.

  /// The settings that `algorithm` has when no model chose them.
  static SearchSettings defaults_for(Algorithm algorithm);
  /// By default best-first and greedy do not shorten, but report the plan they found.
  std::int64_t shortener_budget() const;
  /// Throws Error for a value out of range.
  void check() const;
};

}  // namespace crtr

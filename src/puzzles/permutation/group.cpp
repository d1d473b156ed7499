#include "puzzles/permutation/group.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/watch.h"
#include "method/pieces.h"

namespace crtr::perm {

using method::is_odd;

Group::Group(std::vector<Permutation> moves, Kinds goal)
    : moves_(std::move(moves)), goal_(std::move(goal)), orbit_(goal_.size(), -1) {
  for (int first = 0; first < std::ssize(goal_); ++first) {
    for (std::vector open{first}; !open.empty();) {
      const int place = open.back();
      open.pop_back();
      if (orbit_[place] >= 0) continue;
      orbit_[place] = first;
      for (const Permutation& move : moves_) {
        if (orbit_[move[place]] < 0) open.push_back(move[place]);
      }
    }
  }
}

std::optional<std::string> Group::why_unsolvable(const Kinds& start, int wildcards) const {
  std::map<std::pair<int, Cell>, int> surplus;
  for (std::size_t place = 0; place < goal_.size(); ++place) {
    ++surplus[{orbit_[place], start[place]}];
    --surplus[{orbit_[place], goal_[place]}];
  }
  int strays = 0;
  for (const auto& [where, count] : surplus) strays += std::max(count, 0);
  if (strays > wildcards)
    return "no moves lead from where some labels are to where the goal has them";
  // With distinct labels the kinds are a permutation, and mending its parity takes two wildcards.
  const bool distinct = std::ranges::max(goal_) + 1U == goal_.size() &&
                        std::set(start.begin(), start.end()).size() == start.size();
  if (distinct && wildcards < 2 && std::ranges::none_of(moves_, is_odd) &&
      is_odd({start.begin(), start.end()})) {
    return "every move is an even permutation, and the labels are in an odd one";
  }
  return std::nullopt;
}

std::pair<Kinds, Plan> Group::walk_back(int length, Rng& rng) const {
  constexpr int kTries = 16;
  Kinds state = goal_;
  Kinds later = state;
  Kinds earlier = state;
  Plan plan(length);
  for (int step = length - 1; step >= 0; --step) {
    check_stop_at(step);
    // Standing still and stepping straight back teach nothing, but may be all that is possible.
    for (int tries = 0; tries == 0 || (tries < kTries && (earlier == state || earlier == later));
         ++tries) {
      plan[step] = rng.below(moves_.size());
      const Permutation& move = moves_[plan[step]];
      for (std::size_t i = 0; i < move.size(); ++i) earlier[move[i]] = state[i];
    }
    later.swap(state);
    state.swap(earlier);
  }
  return {std::move(state), std::move(plan)};
}

double Group::log_arrangements() const {
  std::map<int, int> places;
  std::map<std::pair<int, Cell>, int> alike;
  double sum = 0;
  for (std::size_t place = 0; place < goal_.size(); ++place) {
    sum += std::log(++places[orbit_[place]]) - std::log(++alike[{orbit_[place], goal_[place]}]);
  }
  return sum;
}

/// Counts the first layers of states round the goal, and lets them grow on until they hold all.
double Group::estimate_diameter() const {
  constexpr double kMostCellsVisited = 5e6;
  constexpr double kSlowestGrowth = 1.3;
  const auto cells_per_state = static_cast<double>(goal_.size() * moves_.size());
  std::set<Kinds> seen{goal_};
  std::vector<Kinds> layer{goal_};
  auto growth = static_cast<double>(moves_.size());
  int depth = 0;
  for (; static_cast<double>(layer.size()) * cells_per_state < kMostCellsVisited &&
         seen.size() < 10000;
       ++depth) {
    std::vector<Kinds> next;
    for (const Kinds& state : layer) {
      for (const Permutation& move : moves_) {
        Kinds before(state.size());
        for (std::size_t i = 0; i < state.size(); ++i) before[move[i]] = state[i];
        if (seen.insert(before).second) next.push_back(std::move(before));
      }
    }
    if (next.empty()) return depth;
    growth = static_cast<double>(next.size()) / static_cast<double>(layer.size());
    layer = std::move(next);
  }
  return depth +
         (log_arrangements() - std::log(seen.size())) / std::log(std::max(growth, kSlowestGrowth));
}

}  // namespace crtr::perm

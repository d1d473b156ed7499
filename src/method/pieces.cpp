#include "method/pieces.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/fail.h"
#include "core/watch.h"

namespace crtr::method {
namespace {

constexpr std::size_t kMostLooks = 256;

/// The places to which moves can take a label from `first`, which leads them.
std::vector<int> orbit_from(int first, const Permutations& puzzle) {
  std::vector<bool> seen(puzzle.goal.size());
  seen[first] = true;
  std::vector orbit{first};
  for (std::size_t next = 0; next < orbit.size(); ++next) {
    for (const std::vector<int>& move : puzzle.moves) {
      if (!seen[move[orbit[next]]]) orbit.push_back(move[orbit[next]]);
      seen[move[orbit[next]]] = true;
    }
  }
  return orbit;
}

/// If the label at `other` travels with the one at the orbit's first place, and the other way
/// round: for each place, where it is when that one is there.
std::optional<std::vector<int>> companion(const std::vector<int>& orbit, int other,
                                          const Permutations& puzzle) {
  std::vector<int> with(puzzle.goal.size(), -1);
  std::vector<bool> taken(with.size());
  with[orbit[0]] = other;
  for (const int place : orbit) {
    if (taken[with[place]]) return std::nullopt;
    taken[with[place]] = true;
    for (const std::vector<int>& move : puzzle.moves) {
      int& next = with[move[place]];
      if (next >= 0 && next != move[with[place]]) return std::nullopt;
      next = move[with[place]];
    }
  }
  return with;
}

}  // namespace

bool is_odd(std::vector<int> permutation) {
  bool odd = false;
  for (int i = 0; i < std::ssize(permutation); ++i) {
    for (; permutation[i] != i; odd = !odd) std::swap(permutation[i], permutation[permutation[i]]);
  }
  return odd;
}

Pieces::Pieces(const Permutations& puzzle) : moves_(puzzle.moves.size()) {
  const std::size_t places = puzzle.goal.size();
  if (puzzle.moves.size() > kMostMoves || places > kMostPlaces) {
    fail("a method is worked out for at most {} moves and {} places, and this puzzle has {} and {}",
         kMostMoves, kMostPlaces, puzzle.moves.size(), places);
  }
  std::vector<bool> covered(places);
  for (int first = 0; first < std::ssize(covered); ++first) {
    if (covered[first]) continue;
    check_stop();
    const std::vector<int> orbit = orbit_from(first, puzzle);
    std::vector<std::vector<int>> companions;
    for (int other = first; other < std::ssize(covered); ++other) {
      if (auto found = companion(orbit, other, puzzle)) companions.push_back(std::move(*found));
    }
    for (const std::vector<int>& with : companions) {
      for (const int place : orbit) covered[with[place]] = true;
    }
    add_orbit(puzzle, orbit, companions);
  }
  find_parities();
}

void Pieces::add_orbit(const Permutations& puzzle, const std::vector<int>& places,
                       const std::vector<std::vector<int>>& companions) {
  const auto at_goal = [&](int place) { return puzzle.goal[place]; };
  const std::size_t first = points();
  const std::size_t first_slot = count();
  std::map<int, Point> point_at;
  std::vector<std::vector<Cell>> shown;  // For each look.
  for (const int place : std::set(places.begin(), places.end())) {
    point_at[place] = points();
    std::vector<Cell> labels;
    labels.reserve(companions.size());
    std::vector<int>& own = places_.emplace_back();
    for (const std::vector<int>& with : companions)
      labels.push_back(at_goal(own.emplace_back(with[place])));
    const std::size_t look = std::ranges::find(shown, labels) - shown.begin();
    if (look == kMostLooks)
      fail("a method is worked out only where at most {} labels can come to a place", kMostLooks);
    if (look == shown.size()) shown.push_back(std::move(labels));
    goal_.push_back(look);
  }
  if (shown.size() == 1) {
    places_.resize(first);
    goal_.resize(first);
    return;
  }
  orbits_.resize(points(), first == 0 ? 0 : orbits_.back() + 1);
  std::map<std::set<int>, std::size_t> slot_with;
  for (const auto& [place, point] : point_at) {
    const auto [entry, fresh] =
        slot_with.emplace(std::set(places_[point].begin(), places_[point].end()), count());
    if (fresh) homes_.push_back(point);
    // Slots whose pieces look alike then have one look at their homes.
    if (Point& home = homes_[entry->second]; goal_[point] < goal_[home]) home = point;
    looks_.insert(key_of(point, at_goal), goal_[point]);
    slots_.push_back(entry->second);
    for (std::size_t move = 0; move < moves_.size(); ++move)
      moves_[move].push_back(point_at[puzzle.moves[move][place]]);
  }
  add_stickers(first_slot, shown);
}

void Pieces::add_stickers(std::size_t first_slot, const std::vector<std::vector<Cell>>& shown) {
  for (std::size_t side = 0; side < shown[0].size(); ++side) {
    const auto first = static_cast<std::uint32_t>(labels_.size());
    for (const Point home : std::span(homes_).subspan(first_slot))
      stickers_.push_back({places_[home][side], home, first});
    for (const std::vector<Cell>& labels : shown) labels_.push_back(labels[side]);
  }
}

/// Leaves out the orbits whose parity follows from that of the others.
void Pieces::find_parities() {
  const std::size_t orbits = orbits_.empty() ? 0 : orbits_.back() + 1;
  parities_.assign(moves_.size(), 0);
  std::set<std::vector<bool>> implied{std::vector<bool>(moves_.size())};
  for (std::size_t orbit = 0; orbit < orbits && implied.size() < kParities; ++orbit) {
    std::vector<bool> odd;
    for (const Shuffle& move : moves_) {
      std::vector<int> sources(count());
      for (std::size_t slot = 0; slot < count(); ++slot)
        sources[slot] =
            static_cast<int>(orbit_of(slot) == orbit ? slot_of(move[home(slot)]) : slot);
      odd.push_back(is_odd(std::move(sources)));
    }
    if (implied.contains(odd)) continue;
    for (std::size_t move = 0; move < odd.size(); ++move)
      parities_[move] |= odd[move] ? implied.size() : 0;
    for (std::vector<bool> sum : std::set(implied)) {
      for (std::size_t move = 0; move < odd.size(); ++move) sum[move] = sum[move] != odd[move];
      implied.insert(std::move(sum));
    }
  }
  parity_count_ = implied.size();
}

std::optional<Looks> Pieces::looks_of(std::span<const Cell> labels) const {
  Looks looks;
  for (std::size_t point = 0; point < points(); ++point) {
    const Look* look = look_at(point, [&](int place) { return labels[place]; });
    if (look == nullptr) return std::nullopt;
    looks.push_back(*look);
  }
  return looks;
}

void Pieces::write(std::span<const Look> looks, std::span<Cell> labels) const {
  for (const auto& [place, home, first] : stickers_) labels[place] = labels_[first + looks[home]];
}

void Pieces::write_state(const Permutations& puzzle, std::span<const Look> looks,
                         std::span<std::uint8_t> state) const {
  std::vector<Cell> labels = puzzle.goal;
  write(looks, labels);
  puzzle.write(labels, state);
}

}  // namespace crtr::method

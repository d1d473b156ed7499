#include "method/portrait.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/watch.h"

namespace crtr::method {
namespace {

/// The few slots that move most often with this one, for how often either moves.
std::vector<std::size_t> neighbours_of(std::size_t slot, const Pieces& pieces) {
  constexpr std::size_t kMostNeighbours = 6;
  std::map<double, std::vector<std::size_t>> by_share;
  for (std::size_t other = 0; other < pieces.count(); ++other) {
    double both = 0;
    double either = 0;
    for (const Shuffle& move : pieces.moves()) {
      const bool shifts = move[pieces.home(slot)] != pieces.home(slot);
      const bool shifts_other = move[pieces.home(other)] != pieces.home(other);
      both += shifts && shifts_other ? 1 : 0;
      either += shifts || shifts_other ? 1 : 0;
    }
    if (other != slot && both > 0 && both < either) by_share[both / either].push_back(other);
  }
  if (by_share.empty() || by_share.rbegin()->second.size() > kMostNeighbours) return {};
  return by_share.rbegin()->second;
}

}  // namespace

Portrait::Portrait(const Permutations& puzzle) : pieces_(puzzle) {
  for (const Look look : pieces_.goal()) looks_ = std::max<std::size_t>(looks_, look + 1);
  for (std::size_t point = 0; point < pieces_.points(); ++point) {
    if (pieces_.orbit_of(pieces_.slot_of(point)) == orbit_starts_.size())
      orbit_starts_.push_back(point);
  }
  orbit_starts_.push_back(pieces_.points());
  find_kinds();
  find_sightings(puzzle);
  find_bonds();
}

Layout Portrait::layout() const {
  return {1, static_cast<int>(pieces_.count() + bonds_.size()),
          static_cast<int>(std::max<std::size_t>(looks_, kFarthest + 1))};
}

void Portrait::find_kinds() {
  std::map<std::pair<std::size_t, Look>, std::uint16_t> numbers;
  for (std::size_t slot = 0; slot < pieces_.count(); ++slot) {
    const std::pair key(pieces_.orbit_of(slot), pieces_.goal()[pieces_.home(slot)]);
    kind_of_.push_back(numbers.emplace(key, numbers.size()).first->second);
  }
  for (std::size_t kind = 0, first = 0; kind < numbers.size(); ++kind) {
    kinds_.emplace_back(first, first + std::ranges::count(kind_of_, kind));
    first = kinds_.back().end;
  }
}

/// Puts each piece into each slot of its orbit in every way, and looks at it from all sides.
void Portrait::find_sightings(const Permutations& puzzle) {
  sightings_.resize(pieces_.count() * looks_);
  std::vector<Cell> labels = puzzle.goal;
  for (std::size_t look = 0; look < looks_; ++look) {
    Looks shown = pieces_.goal();
    for (std::size_t slot = 0; slot < pieces_.count(); ++slot) {
      const auto orbit = std::span(pieces_.goal())
                             .first(orbit_starts_[pieces_.orbit_of(slot) + 1])
                             .subspan(orbit_starts_[pieces_.orbit_of(slot)]);
      if (look <= std::ranges::max(orbit)) shown[pieces_.home(slot)] = look;
    }
    pieces_.write(shown, labels);
    shown = pieces_.looks_of(labels).value();
    for (std::size_t point = 0; point < shown.size(); ++point) {
      const std::size_t slot = pieces_.slot_of(point);
      const std::size_t orbit = pieces_.orbit_of(slot);
      for (std::size_t own = 0; own < pieces_.count(); ++own) {
        if (pieces_.orbit_of(own) == orbit && pieces_.goal()[pieces_.home(own)] == shown[point])
          sightings_[slot * looks_ + look] = Sighting(kind_of_[own], point - orbit_starts_[orbit]);
      }
    }
  }
}

void Portrait::find_bonds() {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<std::pair<Point, Point>>> homes;
  for (std::size_t slot = 0; slot < pieces_.count(); ++slot) {
    for (const std::size_t other : neighbours_of(slot, pieces_)) {
      const auto [one, two] =
          kind_of_[slot] <= kind_of_[other] ? std::pair(slot, other) : std::pair(other, slot);
      homes[{kind_of_[one], kind_of_[two]}].emplace_back(pieces_.home(one), pieces_.home(two));
    }
  }
  for (const auto& [kinds, pairs] : homes) {
    check_stop();
    const std::size_t orbit = pieces_.orbit_of(pieces_.slot_of(pairs[0].second));
    bonds_.push_back({kinds_[kinds.first], kinds_[kinds.second],
                      orbit_starts_[orbit + 1] - orbit_starts_[orbit], distances_to_join(pairs)});
  }
}

/// Searches backwards from two pieces at home.
std::vector<std::uint8_t> Portrait::distances_to_join(
    std::vector<std::pair<Point, Point>> joined) const {
  const std::size_t one = pieces_.orbit_of(pieces_.slot_of(joined[0].first));
  const std::size_t other = pieces_.orbit_of(pieces_.slot_of(joined[0].second));
  const std::size_t row = orbit_starts_[other + 1] - orbit_starts_[other];
  std::vector<std::uint8_t> distances((orbit_starts_[one + 1] - orbit_starts_[one]) * row,
                                      kFarthest);
  std::vector<std::pair<Point, Point>> layer = std::move(joined);
  for (std::uint8_t distance = 0; distance < kFarthest; ++distance) {
    std::vector<std::pair<Point, Point>> next;
    while (!layer.empty()) {
      const auto [first, second] = layer.back();
      layer.pop_back();
      std::uint8_t& known =
          distances[(first - orbit_starts_[one]) * row + second - orbit_starts_[other]];
      if (known < kFarthest) continue;
      known = distance;
      for (const Shuffle& move : pieces_.moves()) {
        const bool together = (move[first] == first) == (move[second] == second);
        (together && distance == 0 ? layer : next).emplace_back(move[first], move[second]);
      }
    }
    layer = std::move(next);
  }
  return distances;
}

/// Where pieces look alike, each is joined to the nearest, and the moves are added.
void Portrait::add_bonds(std::span<Cell> cells) const {
  std::array<Point, Pieces::kMostPlaces> points;
  std::array<std::uint16_t, Pieces::kMostPlaces> filled;
  std::fill_n(points.begin(), pieces_.count(), 0);
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) filled[kind] = kinds_[kind].first;
  for (std::size_t slot = 0; slot < pieces_.count(); ++slot) {
    const auto [kind, point] = sightings_[slot * looks_ + cells[slot]];
    if (filled[kind] < kinds_[kind].end) points[filled[kind]++] = point;
  }
  Cell* cell = &cells[pieces_.count() - 1];
  for (const auto& [one, other, row, distances] : bonds_) {
    unsigned sum = 0;
    for (std::size_t i = one.first; i < one.end; ++i) {
      std::uint8_t nearest = kFarthest;
      for (std::size_t j = other.first; j < other.end; ++j)
        nearest = std::min(nearest, distances[points[i] * row + points[j]]);
      sum += nearest;
    }
    *++cell = std::min<unsigned>(sum, kFarthest);
  }
}

}  // namespace crtr::method

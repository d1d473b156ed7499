#include "method/decoys.h"

#include <algorithm>
#include <numeric>

#include "core/fail.h"
#include "core/watch.h"

namespace crtr::method {
namespace {

constexpr int kWalks = 200'000;
constexpr int kWalkLength = 40;
constexpr std::size_t kMostRepeats = 1000;
/// Otherwise the states with the fewest pieces out of place, which are rare, would be swamped.
constexpr std::size_t kMostOfOneSize = 20'000;
/// On generated cubes 0 and 4 both did far worse.
constexpr int kMostMovesAway = 1;

/// For each point, after how many repeats it is back.
std::vector<std::size_t> periods_of(const Shuffle& effect) {
  std::vector<std::size_t> periods(effect.size());
  for (std::size_t first = 0; first < effect.size(); ++first) {
    if (periods[first] != 0) continue;
    std::size_t period = 1;
    for (Point point = effect[first]; point != first; point = effect[point]) ++period;
    for (Point point = effect[first]; periods[point] == 0; point = effect[point])
      periods[point] = period;
  }
  return periods;
}

}  // namespace

Decoys::Decoys(Permutations puzzle, Rng& rng)
    : puzzle_(std::move(puzzle)), pieces_(puzzle_), words_(pieces_) {
  std::vector<std::size_t> kept_by_size(pieces_.points() / 2 + 1);
  for (int walk = 0; walk < kWalks; ++walk) {
    check_stop_at(walk);
    // Lengths of both parities, as a state may show which it was.
    add_powers(words_.effect_of(random_word(kWalkLength + walk % 2, rng)), kept_by_size);
  }
  if (pool_.empty()) fail("no walk gave a state that looks nearly solved; set decoys to 0");
}

Word Decoys::random_word(int length, Rng& rng) const {
  Word word(length, 0);
  for (char8_t& move : word) move = rng.below(words_.moves());
  return word;
}

void Decoys::add_powers(const Shuffle& effect, std::vector<std::size_t>& kept_by_size) {
  const std::vector<std::size_t> periods = periods_of(effect);
  // Each of these brings another set of points back.
  std::vector<std::size_t> all_repeats{1};
  for (const std::size_t period : periods) {
    for (std::size_t i = 0; i < all_repeats.size(); ++i) {
      const std::size_t both = std::lcm(all_repeats[i], period);
      if (both <= kMostRepeats && std::ranges::count(all_repeats, both) == 0)
        all_repeats.push_back(both);
    }
  }
  for (const std::size_t repeats : all_repeats) {
    const std::size_t astray =
        std::ranges::count_if(periods, [&](std::size_t period) { return repeats % period != 0; });
    if (astray >= kept_by_size.size() || kept_by_size[astray] == kMostOfOneSize) continue;
    Looks looks(effect.size());
    for (std::size_t point = 0; point < looks.size(); ++point) {
      std::size_t source = point;
      for (std::size_t left = repeats % periods[point]; left > 0; --left) source = effect[source];
      looks[point] = pieces_.goal()[source];
    }
    if (looks == pieces_.goal()) continue;
    pool_.push_back(std::move(looks));
    ++kept_by_size[astray];
  }
}

void Decoys::draw(Rng& rng, std::span<std::uint8_t> state) const {
  Looks looks = pool_[rng.below(pool_.size())];
  words_.apply<Look>(random_word(rng.between(0, kMostMovesAway), rng), looks);
  pieces_.write_state(puzzle_, looks, state);
}

}  // namespace crtr::method

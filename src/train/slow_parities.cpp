#include "train/slow_parities.h"

#include <algorithm>
#include <bitset>
#include <unordered_set>

#include "core/watch.h"
#include "encoders/parities/parities.h"

namespace crtr {
namespace {

using CellSet = std::bitset<ParitiesEncoder::kMostCells>;

/// The cells that the steps of some episodes flip, each set once.
std::vector<CellSet> flips_in(EpisodeSource& episodes) {
  const Layout layout = episodes.layout();
  // A move that is as likely as any other is then as good as sure to be seen.
  const std::size_t wanted = 40 * layout.size();
  std::vector<CellSet> flips;
  std::unordered_set<CellSet> seen;
  Rng rng(0);
  for (std::size_t steps = 0; steps < wanted;) {
    check_stop();
    const auto episode = episodes.draw(0, rng);
    Observations states{layout};
    for (std::size_t time = 0; time < episode->length(); ++time) episode->observe(time, states);
    for (std::size_t at = layout.size(); at < states.cells.size(); at += layout.size()) {
      CellSet flip;
      for (std::size_t cell = 0; cell < layout.size(); ++cell)
        flip[cell] = states.cells[at + cell] != states.cells[at + cell - layout.size()];
      if (seen.insert(flip).second) flips.push_back(flip);
    }
    steps += episode->length();
  }
  return flips;
}

}  // namespace

std::vector<std::vector<int>> slow_parities(EpisodeSource& episodes) {
  ParitiesEncoder::check_input(episodes.layout());
  std::vector<CellSet> sets(episodes.layout().size());
  for (std::size_t cell = 0; cell < sets.size(); ++cell) sets[cell][cell] = true;
  // Gauss-Jordan elimination: one set that is still free takes each flip, and the others ignore it.
  auto free = sets.begin();
  for (const CellSet& flip : flips_in(episodes)) {
    const auto changes = [&](const CellSet& set) { return (set & flip).count() % 2 == 1; };
    const auto found = std::find_if(free, sets.end(), changes);
    if (found == sets.end()) continue;
    std::iter_swap(found, free);
    for (CellSet& set : sets) {
      if (&set != &*free && changes(set)) set ^= *free;
    }
    ++free;
  }
  std::vector<std::vector<int>> lists(sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i) {
    for (int cell = 0; cell < std::ssize(sets); ++cell) {
      if (sets[i][cell]) lists[i].push_back(cell);
    }
  }
  return lists;
}

}  // namespace crtr

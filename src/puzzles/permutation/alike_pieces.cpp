#include "puzzles/permutation/alike_pieces.h"

#include <algorithm>
#include <set>

namespace crtr::perm {
namespace {

/// Whether every move takes the `size` stickers from `first` on to one piece, in their order round.
bool moves_as_one(int first, int size, const std::set<int>& firsts,
                  const std::vector<Permutation>& moves) {
  return std::ranges::all_of(moves, [&](const Permutation& from) {
    const auto after = firsts.upper_bound(from[first]);
    if (after == firsts.begin()) return false;
    const int source = *std::prev(after);
    for (int sticker = 0; sticker < size; ++sticker) {
      if (from[first + sticker] != source + (from[first] - source + sticker) % size) return false;
    }
    return true;
  });
}

}  // namespace

Labels label_alike_pieces(const std::vector<std::vector<int>>& alike,
                          const std::vector<Permutation>& moves) {
  const int places = static_cast<int>(moves[0].size());
  std::set<int> firsts{places};
  for (const std::vector<int>& pieces : alike) firsts.insert(pieces.begin(), pieces.end());
  Permutation lowest = identity(places);
  for (std::vector<int> pieces : alike) {
    // Cycles leave out the last pieces if no move touches them.
    std::erase_if(pieces, [&](int first) { return first >= places; });
    if (pieces.size() < 2) continue;
    int size = places;
    for (const int first : pieces) size = std::min(size, *firsts.upper_bound(first) - first);
    const auto is_piece = [&](int first) { return moves_as_one(first, size, firsts, moves); };
    if (!std::ranges::all_of(pieces, is_piece)) size = 1;
    const int model = std::ranges::min(pieces);
    for (const int first : pieces) {
      for (int sticker = 0; sticker < size; ++sticker) lowest[first + sticker] = model + sticker;
    }
  }
  Labels goal;
  if (lowest == identity(places)) return goal;
  for (const int sticker : lowest) goal.push_back(std::to_string(sticker + 1));
  return goal;
}

}  // namespace crtr::perm

#include "search/anytime/cousins.h"

#include <algorithm>

namespace crtr {

std::vector<Cousin> play_out_cousins(Beam& beam, Brancher& brancher, PassSettings settings,
                                     std::span<const std::size_t> depths, std::size_t count) {
  // Those that just miss the beam are the ones that it has to tell from those that get in.
  constexpr std::size_t kWidthsSeen = 3;
  Rng rng(settings.seed);
  std::vector<Cousin> cousins;
  std::vector<State> children;
  PassSettings greedy{.weight = settings.weight,
                      .retention = settings.retention,
                      .most_moves = settings.most_moves};
  settings.most_moves = std::ranges::max(depths) + 1;
  settings.on_layer = [&](std::size_t depth) {
    const std::size_t seen = std::min(beam.ranked(), kWidthsSeen * settings.width);
    if (seen < 2 || std::ranges::count(depths, depth) == 0) return;
    const std::size_t taken = std::min(count, seen);
    for (std::size_t i = 0; i < taken; ++i) {
      const std::size_t first = i * seen / taken;
      Beam::Ranked own =
          beam.at_rank(brancher.expander(), first + rng.below((i + 1) * seen / taken - first));
      cousins.push_back(
          {static_cast<std::uint32_t>(depth), std::move(own.state), own.move, own.cost});
      children.push_back(std::move(own.child));
    }
  };
  greedy.unit = beam.search(brancher, settings).unit;
  for (std::size_t i = 0; i < cousins.size(); ++i) {
    greedy.start = children[i];
    const Pass pass = beam.search(brancher, greedy);
    // A policy that goes round in circles says nothing of the states that it set out from.
    if (pass.too_long && !pass.found) return {};
    cousins[i].cost_left += pass.found ? pass.found->cost : kNoPlan;
  }
  return cousins;
}

}  // namespace crtr

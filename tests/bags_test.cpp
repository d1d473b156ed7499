#include "model/bags.h"

#include "crtr/estimator.h"
#include "helpers.h"

namespace crtr {
namespace {

using Picks = std::vector<std::vector<std::uint32_t>>;

Picks picks_of(const Architecture& network, std::vector<Cell> cells) {
  const Observations inputs{network.input, std::move(cells)};
  Bags bags;
  bags.fill(network, inputs, 0, inputs.count());
  Picks picks;
  for (std::size_t bag = 0; bag < bags.count(); ++bag)
    picks.emplace_back(bags[bag].begin(), bags[bag].end());
  return picks;
}

TEST(Bags, PairsPickTheRowsWorkedOutByHand) {
  // Each pair of cells has nine rows.
  EXPECT_EQ(picks_of({.encoder = Encoder::pairs, .input = {1, 3, 3}}, {2, 0, 1}),
            (Picks{{6, 9 + 7, 18 + 1}}));
}

TEST(Bags, WindowsPickTheRowsWorkedOutByHand) {
  // Each of a window's nine places has ten rows, so the tens are the place and the units the kind.
  Architecture network{.encoder = Encoder::window,
                       .input = {2, 3, 10},
                       .windows = {.radius = 1, .anchors = {7, 8}, .background = 0}};
  const std::vector<Cell> board{7, 0, 1, 2, 3, 8};
  EXPECT_EQ(picks_of(network, board), (Picks{{47, 72, 83}, {11, 33, 48}}));
  // With no background every cell counts, and row 90 + n says that the anchor is on cell n.
  network.windows.background = -1;
  EXPECT_EQ(picks_of(network, board), (Picks{{47, 50, 72, 83, 90}, {0, 11, 33, 48, 95}}));
}

TEST(Windows, RateALevelTheSameWhereverItLies) {
  const auto domain = make_domain("sokoban");
  const Model model = perturbed_model(
      {.encoder = Encoder::window,
       .input = {10, 10, 7},
       .width = 32,
       .windows = {.radius = 4, .anchors = domain->anchors(), .background = 0, .pooled_depth = 2}},
      "sokoban");
  const auto heuristic = model_heuristic(*domain, model, Precision::fp32)();
  const auto distance = [&](std::string_view text) {
    const Problem level = problem_of(*domain, text);
    const Goal goal = heuristic->take_goal(level);
    float found = 0;
    heuristic->score(std::vector<Query>{{&level, &goal, level.start, {&found, 1}}});
    return found;
  };
  EXPECT_EQ(distance("6#|#@$ .#|6#"), distance("30#|30#|20#@$ .6#|30#"));
  EXPECT_NE(distance("6#|#@$ .#|6#"), distance("6#|#@ $.#|6#"));
}

}  // namespace
}  // namespace crtr

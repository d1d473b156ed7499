#include <set>

#include "crtr/estimator.h"
#include "encoders/table.h"
#include "encoders/window/window_keys.h"
#include "helpers.h"
#include "puzzles/sokoban/push_encoding.h"

namespace crtr {
namespace {

using Picks = std::vector<std::vector<std::uint32_t>>;

Picks picks_of(const Architecture& network, std::vector<Cell> cells) {
  const Observations inputs{network.input, std::move(cells)};
  Bags bags;
  Bags uses;
  kind_of(network.encoder).fill(network, inputs, 0, inputs.count(), bags, uses);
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

/// A model of pushes, whose windows are small enough to be kept.
Model small_window_model(const Domain& pushes) {
  return perturbed_model(
      {.encoder = Encoder::window,
       .input = {10, 10, sokoban::kSights},
       .width = 32,
       .depth = 2,
       .windows = {.radius = 3, .anchors = pushes.anchors(), .background = sokoban::kSolid}},
      pushes.spec());
}

TEST(Windows, ThatAreKeptNeverChangeAnAnswer) {
  const auto domain = make_domain("sokoban:moves=pushes");
  const Model model = small_window_model(*domain);
  // They have more windows than are kept, and the last of a trajectory may have none.
  const Observations steps = generate_trajectories(*domain, 400, 1).steps;
  Estimator seasoned(model);
  const std::span<const float> first = seasoned.embed(steps);
  const std::vector<float> all(first.begin(), first.end());
  EXPECT_TRUE(std::ranges::equal(seasoned.embed(steps), all));
  const std::size_t outputs = model.architecture.outputs;
  for (std::size_t step = 0; step < steps.count(); step += 37) {
    const Goal alone = Estimator(seasoned).take_goal(steps, step);
    EXPECT_TRUE(
        std::ranges::equal(alone.embedding, std::span(all).subspan(step * outputs, outputs)));
  }
}

TEST(Windows, HaveTheSameKeyJustIfTheyHoldTheSame) {
  const auto domain = make_domain("sokoban:moves=pushes");
  const Architecture network = small_window_model(*domain).architecture;
  const Observations steps = generate_trajectories(*domain, 50, 1).steps;
  std::map<std::uint64_t, std::vector<std::uint32_t>> by_key;
  std::set<std::vector<std::uint32_t>> distinct;
  WindowKeys keys;
  const std::size_t size = steps.layout.size();
  for (std::size_t step = 0; step < steps.count(); ++step) {
    const auto cells = std::span(steps.cells).subspan(step * size, size);
    const Picks picks = picks_of(network, {cells.begin(), cells.end()});
    const auto windows = keys.of(cells, network, steps.layout);
    ASSERT_EQ(windows.size(), picks.size());
    for (std::size_t i = 0; i < picks.size(); ++i)
      EXPECT_EQ(by_key.try_emplace(windows[i].key, picks[i]).first->second, picks[i]);
    distinct.insert(picks.begin(), picks.end());
  }
  EXPECT_EQ(by_key.size(), distinct.size());
}

TEST(Corrections, AreAddedToThePlainHeuristic) {
  const auto domain = make_domain("sokoban:moves=pushes");
  Model model = small_window_model(*domain);
  const Problem level = problem_of(*domain, "8#|#@$   .#|8#");
  const auto distance = [&] {
    const auto heuristic = model_heuristic(*domain, model, Precision::fp32)();
    const Goal goal = heuristic->take_goal(level);
    float found = 0;
    heuristic->score(std::vector<Query>{{&level, &goal, level.start, {&found, 1}}});
    return found;
  };
  const float alone = distance();
  model.corrects = true;
  EXPECT_EQ(distance(), alone + 4);
}

}  // namespace
}  // namespace crtr

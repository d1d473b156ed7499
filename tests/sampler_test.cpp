#include "train/batch_loader.h"

#include <set>

#include "crtr/train.h"
#include "helpers.h"
#include "train/learners/contrastive.h"

namespace crtr {
namespace {

/// Observation t of episode e is the number 100e + t.
Batch numbered_batch(const Recipe& recipe) {
  Trajectories all{{{1, 1, 60000}}};
  for (std::size_t episode = 0; episode < 500; ++episode) {
    for (std::size_t time = 0; time < 20; ++time) all.steps.cells.push_back(100 * episode + time);
    all.end_episode();
  }
  const auto source = stored_episodes(Dataset::view(all));
  return BatchLoader(*source, recipe, {.architecture = {.input = all.steps.layout, .outputs = 10}})
      .sample(0);
}

TEST(Pairs, GapsAreGeometric) {
  constexpr int kDraws = 40000;
  const auto shares = [](std::size_t length, const Recipe& recipe) {
    Rng rng(0);
    std::map<std::size_t, double> gaps;
    for (int i = 0; i < kDraws; ++i) {
      const auto [now, later] = draw_pair(length, recipe, rng);
      gaps[later - now] += 1. / kDraws;
    }
    return gaps;
  };
  auto unbounded = shares(1000000, {.discount = 0.8});
  EXPECT_EQ(unbounded[0], 0);
  for (const int gap : {1, 2, 5}) EXPECT_NEAR(unbounded[gap], 0.2 * std::pow(0.8, gap - 1), 0.01);
  EXPECT_NEAR(shares(1000000, {.discount = 0.8, .min_gap = 0})[0], 0.2, 0.01);
  // Of three states, only the first (drawn half the time) has room for a gap of 2.
  EXPECT_NEAR(shares(3, {.discount = 0.8})[2], 0.5 * 0.8, 0.01);
  EXPECT_NEAR(shares(3, {.discount = 0.8, .gap_rule = GapRule::renormalize})[2], 0.5 * 0.8 / 1.8,
              0.01);
  EXPECT_NEAR(shares(3, {.discount = 0, .goal_share = 1})[2], 0.5, 0.01);
}

TEST(BatchLoader, RepeatsEachTrajectory) {
  for (const auto& [learner, expected] : {std::pair{Learner::crtr, 2U}, {Learner::crl, 8U}}) {
    const std::vector<Cell> cells =
        numbered_batch({.learner = learner, .batch = 8, .repetition = 4}).inputs.cells;
    std::set<int> episodes;
    for (int slot = 0; slot < 8; ++slot) {
      EXPECT_EQ(cells[slot] / 100, cells[8 + slot] / 100);
      EXPECT_LT(cells[slot], cells[8 + slot]);
      episodes.insert(cells[slot] / 100);
    }
    EXPECT_EQ(episodes.size(), expected);
  }
}

TEST(BatchLoader, ExtraNegativesComeFromTheSameTrajectory) {
  for (const auto kind :
       {ExtraNegative::random, ExtraNegative::first, ExtraNegative::last, ExtraNegative::earlier}) {
    const std::vector<Cell> cells =
        numbered_batch({.batch = 64, .extra_negative = kind}).inputs.cells;
    std::set<int> times;
    for (int slot = 0; slot < 64; ++slot) {
      EXPECT_EQ(cells[slot] / 100, cells[128 + slot] / 100);
      EXPECT_TRUE(kind != ExtraNegative::earlier || cells[128 + slot] < cells[slot] ||
                  cells[slot] % 100 == 0);
      times.insert(cells[128 + slot] % 100);
    }
    EXPECT_EQ(times == std::set{0}, kind == ExtraNegative::first);
    EXPECT_EQ(times == std::set{19}, kind == ExtraNegative::last);
  }
}

TEST(BatchLoader, RankingAddsTheStepsAndEachTrajectorysEnd) {
  const Batch batch = numbered_batch({.batch = 8, .repetition = 4, .ranking = 1});
  const std::vector<Cell>& cells = batch.inputs.cells;
  ASSERT_EQ(cells.size(), 18U);
  for (int slot = 0; slot < 8; ++slot) {
    EXPECT_EQ(batch.numbers.at("steps")[2 * slot], cells[slot] % 100);
    EXPECT_EQ(batch.numbers.at("steps")[2 * slot + 1], cells[8 + slot] % 100);
    EXPECT_EQ(cells[16 + slot / 4], cells[slot] / 100 * 100 + 19);
  }
}

TEST(BatchLoader, SupervisedLabelsAreGapsAndTheGoalAppears) {
  const Batch batch = numbered_batch({.learner = Learner::supervised, .batch = 200});
  std::set<int> futures;
  for (std::size_t slot = 0; slot < 200; ++slot) {
    EXPECT_EQ(batch.numbers.at("gaps")[slot],
              std::min(9, batch.inputs.cells[2 * slot + 1] - batch.inputs.cells[2 * slot]));
    futures.insert(batch.inputs.cells[2 * slot + 1] % 100);
  }
  EXPECT_TRUE(futures.contains(19));
}

TEST(BatchLoader, ValueIterationLooksOneMoveAhead) {
  const auto cube = make_domain("cube");
  const Recipe recipe{.learner = Learner::deepcubea, .batch = 30};
  const auto source = generated_episodes(*cube, recipe);
  const Batch batch = BatchLoader(*source, recipe, untrained_model(*cube, recipe)).sample(0);
  for (std::int64_t slot = 0; slot < 30; ++slot) {
    const auto cells = std::span(batch.inputs.cells).subspan(54 * slot, 54);
    const int moves = shortest_length(*cube, {6, 9, {}, {cells.begin(), cells.end()}});
    EXPECT_EQ(batch.reals.at("known")[slot], moves < 2 ? moves : -1);
    EXPECT_EQ(std::ranges::count(batch.numbers.at("parents"), slot), moves < 2 ? 0 : 12);
  }
}

Problem cube_at(const Batch& batch, std::size_t row) {
  const auto cells = std::span(batch.inputs.cells).subspan(54 * row, 54);
  return {6, 9, {}, {cells.begin(), cells.end()}};
}

Batch cube_batch(const Domain& cube, const Recipe& recipe) {
  const auto source = generated_episodes(cube, recipe);
  return BatchLoader(*source, recipe, untrained_model(cube, recipe)).sample(0);
}

TEST(BatchLoader, DecoysTakeThePlacesOfSiblings) {
  const auto cube = make_domain("cube:walk=1");
  const auto far_states = [&](double decoys) {
    const Batch batch =
        cube_batch(*cube, {.batch = 8, .siblings = 1, .most_siblings = 1, .decoys = decoys});
    std::size_t count = 0;
    for (std::size_t row = 0; row < batch.inputs.cells.size() / 54; ++row) {
      const Problem problem = cube_at(batch, row);
      bool is_near = false;
      for (Move first = 0; first < 12; ++first) {
        for (Move second = 0; second < 12; ++second) {
          for (const State& state : replay(*cube, problem, Plan{first, second}))
            is_near = is_near || cube->is_goal(problem, state);
        }
      }
      count += is_near ? 0 : 1;
    }
    return count;
  };
  EXPECT_EQ(far_states(0), 0U);
  EXPECT_EQ(far_states(1), 8U);
  EXPECT_TRUE(mentions(
      error_of([] { generated_episodes(*make_domain("sokoban"), {.siblings = 1, .decoys = 1}); }),
      "decoys need a puzzle whose moves are permutations"));
}

TEST(BatchLoader, SiblingsAreTheOtherChildrenOfTheStateBefore) {
  // Each walk has the states 2, 1 and 0 turns from solved. Breadth-first search tells which.
  const auto cube = make_domain("cube:walk=2");
  const Batch batch = cube_batch(*cube, {.batch = 4, .siblings = 1, .most_siblings = 12});
  std::set<std::int64_t> rows;
  for (std::size_t step = 0; step < 8; ++step) {
    const int moves = shortest_length(*cube, cube_at(batch, step / 2 + 4 * (step % 2)));
    int count = 0;
    for (const std::int64_t number :
         std::span(batch.numbers.at("siblings")).subspan(12 * step, 12)) {
      if (number == 0) continue;
      ++count;
      EXPECT_TRUE(rows.insert(number).second);
      if (moves == 0) {
        EXPECT_EQ(shortest_length(*cube, cube_at(batch, 7 + number)), 2);
      }
    }
    // Neither the move taken nor the way back counts, and the first state has no state before it.
    EXPECT_EQ(count, std::vector({10, 11, 0}).at(moves));
  }
  EXPECT_EQ(batch.inputs.count(), 8 + rows.size() + 2);
}

TEST(BatchLoader, PolicyLabelsLeadTowardsTheGoal) {
  const auto cube = make_domain("cube:walk=2");
  const Batch batch = cube_batch(*cube, {.learner = Learner::policy, .batch = 20});
  for (std::size_t slot = 0; slot < 20; ++slot) {
    Problem problem = cube_at(batch, slot);
    const int before = shortest_length(*cube, problem);
    problem.start =
        replay(*cube, problem, {static_cast<Move>(batch.numbers.at("moves")[slot])}).back();
    EXPECT_EQ(shortest_length(*cube, problem), before - 1);
  }
}

TEST(Recipes, SuitEveryLearner) {
  for (const std::string_view name : puzzle_names()) {
    for (const std::string_view learner : names_of(Learner{})) {
      const Recipe recipe = Recipe::load(name, "fast", parse_choice<Learner>("learner", learner));
      EXPECT_EQ(untrained_model(*make_domain(name, recipe.domain_parameters), recipe).learner,
                learner);
    }
  }
}

TEST(Recipes, ABoardTooLargeForPairsGetsADenseNetwork) {
  const Recipe recipe{.encoder = Encoder::pairs};
  EXPECT_EQ(untrained_model(*make_domain("npuzzle:size=3"), recipe).architecture.encoder,
            Encoder::pairs);
  EXPECT_EQ(untrained_model(*make_domain("npuzzle:size=7"), recipe).architecture.encoder,
            Encoder::dense);
}

TEST(BatchLoader, ABatchDependsOnlyOnSeedAndStep) {
  const auto domain = make_domain("sokoban:size=7,boxes=1");
  const Recipe recipe{.pool = 300, .fresh = 10, .batch = 16};
  const Model model = untrained_model(*domain, recipe);
  const auto used = generated_episodes(*domain, recipe);
  const auto fresh = generated_episodes(*domain, recipe);
  BatchLoader running(*used, recipe, model);
  for (int step = 0; step < 40; ++step) running.sample(step);
  const std::vector<Cell> resumed = BatchLoader(*fresh, recipe, model).sample(40).inputs.cells;
  EXPECT_EQ(running.sample(40).inputs.cells, resumed);
  EXPECT_NE(running.sample(41).inputs.cells, resumed);
}

TEST(Recipes, ReadBackAndNameTheirFaults) {
  for (const std::string_view domain : puzzle_names()) {
    for (const char* name : {"fast", "best", "small", "paper", "compact", "authors"}) {
      const std::string text = Recipe::load(domain, name).to_toml();
      EXPECT_EQ(Recipe::parse(text, "file").to_toml(), text);
    }
  }
  EXPECT_EQ(Recipe::load("lightsout", "paper", Learner::supervised).encoder, Encoder::dense);
  EXPECT_EQ(Recipe::load("lightsout", "paper").encoder, Encoder::conv);
  const auto fault = [](const char* text) {
    return error_of([&] { Recipe::parse(text, "file").check(); });
  };
  EXPECT_TRUE(
      mentions(fault("\nwidht = 3"), "file:2: unknown setting 'widht' (did you mean 'width'?)"));
  EXPECT_TRUE(mentions(fault("width = 2.5"), "whole number"));
  EXPECT_TRUE(mentions(fault("discount = nan"), "between"));
  EXPECT_TRUE(mentions(fault("width = "), "file:1:"));
  EXPECT_TRUE(mentions(fault("batch = 9"), "multiple"));
  EXPECT_TRUE(mentions(fault("version = 3"), "up to version 2"));
}

TEST(Recipes, OfVersion1KeepWhatTheirSearchAndTimingSwitchedOn) {
  const Recipe old = Recipe::parse("version = 1\nsearch = 'lazy'\ntiming = 2", "old");
  EXPECT_TRUE(old.descends && old.drop_failures);
  Recipe now = Recipe::parse("version = 2\nsearch = 'lazy'\ntiming = 2", "now");
  now.set("search=lazy");
  EXPECT_FALSE(now.descends || now.drop_failures);
  EXPECT_FALSE(Recipe::parse("timing = 2\ndrop_failures = false", "mixed").drop_failures);
}

}  // namespace
}  // namespace crtr

#include "method/method.h"

#include <numeric>
#include <set>

#include "crtr/search.h"
#include "helpers.h"
#include "method/decoys.h"
#include "method/portrait.h"
#include "method/stage_beam.h"

namespace crtr {
namespace {

using Labelling = std::vector<Cell>;

Labelling after_moves(const Permutations& puzzle, Labelling labels, method::WordView word) {
  for (const char8_t move : word) {
    const Labelling before = labels;
    for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = before[puzzle.moves[move][i]];
  }
  return labels;
}

/// Its moves have no inverses but by chance, and half of such puzzles have labels that repeat.
Permutations random_puzzle(Rng& rng) {
  const std::size_t places = rng.between(3, 6);
  Permutations puzzle{.goal = Labelling(places)};
  std::iota(puzzle.goal.begin(), puzzle.goal.end(), 0);
  for (int repeats = rng.chance(0.5) ? rng.between(1, 3) : 0; repeats > 0; --repeats)
    puzzle.goal[rng.below(places)] = puzzle.goal[rng.below(places)];
  for (int left = rng.between(1, 3); left > 0; --left) {
    std::vector<int> cycle(places);
    std::iota(cycle.begin(), cycle.end(), 0);
    std::vector<int>& move = puzzle.moves.emplace_back(cycle);
    rng.shuffle(cycle);
    const std::size_t first = rng.between(2, static_cast<int>(places));
    const std::size_t second = rng.chance(0.5) ? places - first : 0;
    for (std::size_t i = 0; i < first; ++i) move[cycle[i]] = cycle[(i + 1) % first];
    for (std::size_t i = 0; i < second; ++i)
      move[cycle[first + i]] = cycle[first + (i + 1) % second];
  }
  return puzzle;
}

/// By breadth-first search from the goal, with each move undone.
std::map<Labelling, std::size_t> distances_to_goal(const Permutations& puzzle) {
  std::map<Labelling, std::size_t> distances{{puzzle.goal, 0}};
  for (std::deque queue{puzzle.goal}; !queue.empty(); queue.pop_front()) {
    for (const std::vector<int>& move : puzzle.moves) {
      Labelling before(move.size());
      for (std::size_t i = 0; i < move.size(); ++i) before[move[i]] = queue.front()[i];
      if (distances.emplace(before, distances[queue.front()] + 1).second) queue.push_back(before);
    }
  }
  return distances;
}

Permutations permutations_of(std::string_view spec) {
  const auto domain = make_domain(spec);
  return domain->permutations(generate_problem(*domain, 0, 0)).value_or(Permutations{});
}

TEST(Method, SolvesJustTheStatesThatBreadthFirstSearchDoesAndNearlyAsWell) {
  std::size_t moves = 0;
  std::size_t fewest = 0;
  std::size_t unsolvable = 0;
  for (int seed = 0; seed < 60; ++seed) {
    Rng rng(seed);
    const Permutations puzzle = random_puzzle(rng);
    const auto distances = distances_to_goal(puzzle);
    const auto method = method::method_for(puzzle, method::Purpose::search);
    Labelling start = puzzle.goal;
    std::ranges::sort(start);
    do {
      const auto looks = method->pieces().looks_of(start);
      const auto plan = looks ? method::StageBeam(*method, 64).solve(*looks) : std::nullopt;
      const bool solved = plan && after_moves(puzzle, start, *plan) == puzzle.goal;
      ASSERT_EQ(solved, distances.contains(start)) << seed;
      moves += solved ? plan->size() : 0;
      fewest += solved ? distances.at(start) : 0;
      unsolvable += solved ? 0 : 1;
    } while (std::ranges::next_permutation(start).found);
  }
  EXPECT_GT(unsolvable, 1000U);
  EXPECT_GT(fewest, 10000U);
  EXPECT_LT(moves, fewest + fewest / 10);
}

TEST(Method, WordsThatAreJoinedOrUndoneDoWhatTheirMovesDo) {
  std::size_t cancelled = 0;
  for (int seed = 0; seed < 200; ++seed) {
    Rng rng(seed);
    const Permutations puzzle = seed % 10 == 0 ? permutations_of("cube") : random_puzzle(rng);
    const method::Words words{method::Pieces(puzzle)};
    method::Word word;
    while (word.size() < 30) word.push_back(rng.below(puzzle.moves.size()));
    const method::Word joined = words.joined({}, word);
    EXPECT_EQ(after_moves(puzzle, puzzle.goal, joined), after_moves(puzzle, puzzle.goal, word));
    EXPECT_EQ(after_moves(puzzle, puzzle.goal, word + words.undone(word)), puzzle.goal);
    ASSERT_LE(joined.size(), word.size());
    cancelled += word.size() - joined.size();
  }
  EXPECT_GT(cancelled, 1000U);
}

TEST(Method, FindsTheCubesPiecesAmongItsColours) {
  const Permutations cube = permutations_of("cube");
  const method::Pieces pieces(cube);
  EXPECT_EQ(pieces.count(), 20U);
  EXPECT_EQ(pieces.points(), 48U);
  EXPECT_EQ(pieces.parities(), 2U);
  const Labelling scrambled = after_moves(cube, cube.goal, u8"\1\4\7\2\11\5");
  Labelling written = cube.goal;
  pieces.write(pieces.looks_of(scrambled).value_or(pieces.goal()), written);
  EXPECT_EQ(written, scrambled);
  std::ranges::fill(written, 0);
  EXPECT_FALSE(pieces.looks_of(written));
}

TEST(Method, ATurnOfTheCubePartsFourCornersFromAnEdgeEach) {
  const Permutations cube = permutations_of("cube");
  const method::Portrait portrait(cube);
  const auto bonds_after = [&](method::WordView word) {
    const Labelling labels = after_moves(cube, cube.goal, word);
    Labelling cells(portrait.layout().size());
    portrait.encode([&](int place) { return labels[place]; }, cells);
    return std::multiset(cells.begin() + 20, cells.end());
  };
  EXPECT_EQ(bonds_after(u8"").count(0), 24U);
  for (char8_t move = 0; move < 12; ++move) {
    EXPECT_EQ(bonds_after({&move, 1}).count(0), 20U);
    EXPECT_EQ(bonds_after({&move, 1}).count(1), 4U);
  }
}

TEST(Method, ItsPlansSolveCubesOfBothParitiesAndHaveTheirEndsInCommon) {
  const auto domain = make_domain("cube:plans=rules");
  std::set<std::size_t> parities;
  std::set<State> ends;
  for (int seed = 0; seed < 1000; ++seed) {
    Rng rng(seed);
    const auto [cube, plan] = domain->demonstrate(rng);
    ASSERT_TRUE(solves(*domain, cube, plan)) << seed;
    parities.insert(plan.size() % 2);
    ends.insert(replay(*domain, cube, plan).at(plan.size() - 8));
  }
  EXPECT_EQ(parities.size(), 2U);
  EXPECT_LT(ends.size(), 300U);
}

TEST(Method, ADirectWalkIsAShortestPlanInLightsOutAndOnACubeNearTheGoal) {
  for (const char* spec : {"lightsout:size=3,plans=direct,walk=6", "cube:plans=direct,walk=3"}) {
    const auto domain = make_domain(spec);
    for (int seed = 0; seed < 30; ++seed) {
      Rng rng(seed);
      const auto [problem, plan] = domain->demonstrate(rng);
      EXPECT_TRUE(solves(*domain, problem, plan));
      EXPECT_EQ(std::ssize(plan), shortest_length(*domain, problem)) << spec;
    }
  }
  Rng rng(0);
  EXPECT_EQ(make_domain("lightsout:size=2,plans=direct,walk=9")->demonstrate(rng).plan.size(), 4U);
}

TEST(Method, DecoysCanBeSolvedAndLookNearTheGoalButAreNot) {
  const auto domain = make_domain("cube");
  const Permutations cube = permutations_of("cube");
  std::set near{cube.goal};
  for (int depth = 0; depth < 4; ++depth) {
    for (const Labelling& labels : std::set(near)) {
      for (char8_t move = 0; move < 12; ++move) near.insert(after_moves(cube, labels, {&move, 1}));
    }
  }
  const auto method = method::method_for(cube, method::Purpose::search);
  Rng rng(0);
  const method::Decoys decoys(cube, rng);
  State state = generate_problem(*domain, 0, 0).start;
  Labelling labels = cube.goal;
  std::size_t are_near = 0;
  std::size_t in_place = 0;
  for (int draw = 0; draw < 100; ++draw) {
    decoys.draw(rng, state);
    cube.read(state, labels);
    const auto looks = method->pieces().looks_of(labels);
    const auto plan = looks ? method::StageBeam(*method, 1).solve(*looks) : std::nullopt;
    EXPECT_TRUE(plan && after_moves(cube, labels, *plan) == cube.goal);
    are_near += near.count(labels);
    for (std::size_t i = 0; i < labels.size(); ++i) in_place += labels[i] == cube.goal[i] ? 1 : 0;
  }
  EXPECT_EQ(are_near, 0U);
  // A random cube has about 14 of its 54 stickers in place.
  EXPECT_GT(in_place, 100U * 25);
}

TEST(Method, RefusesAPuzzlePastItsLimits) {
  EXPECT_TRUE(mentions(error_of([] { make_domain("lightsout:size=17,plans=direct"); }),
                       "at most 256 moves"));
  EXPECT_EQ(make_domain("lightsout:size=17,plans=rules")->spec(),
            make_domain("lightsout:size=17")->spec());
  EXPECT_TRUE(mentions(make_domain("lightsout:size=17,plans=chase")->spec(), "plans=chase"));
}

}  // namespace
}  // namespace crtr

#include <thread>

#include "crtr/search.h"
#include "helpers.h"
#include "puzzles/sokoban/level.h"
#include "puzzles/sokoban/push_encoding.h"
#include "puzzles/sokoban/push_plans.h"
#include "puzzles/sokoban/pushes.h"
#include "puzzles/sokoban/varied_levels.h"

namespace crtr::sokoban {
namespace {

const Domain& by_steps() {
  static const auto domain = make_domain("sokoban");
  return *domain;
}

const Domain& by_pushes() {
  static const auto domain =
      make_domain("sokoban:size=12,boxes=8,plays=3,moves=pushes,levels=varied");
  return *domain;
}

std::unique_ptr<Heuristic> matching() { return by_pushes().plain_heuristic(); }

/// The oracle: for every state that single steps reach, the fewest pushes to a goal, or -1.
std::map<State, int> true_pushes(const Problem& level) {
  std::map<State, std::vector<const State*>> parents{{level.start, {}}};
  std::deque<std::pair<const State*, int>> solved;
  State child = level.start;
  for (std::deque queue{&parents.begin()->first}; !queue.empty(); queue.pop_front()) {
    if (by_steps().is_goal(level, *queue.front())) solved.emplace_back(queue.front(), 0);
    for (Move move = 0; move < kDirections; ++move) {
      if (!by_steps().apply(level, *queue.front(), move, child)) continue;
      const auto [entry, fresh] = parents.try_emplace(child);
      entry->second.push_back(queue.front());
      if (fresh) queue.push_back(&entry->first);
    }
  }
  std::map<State, int> pushes;
  while (!solved.empty()) {
    const auto [state, left] = solved.front();
    solved.pop_front();
    if (!pushes.emplace(*state, left).second) continue;
    for (const State* parent : parents.at(*state)) {
      if (std::equal(parent->begin() + 2, parent->end(), state->begin() + 2)) {
        solved.emplace_front(parent, left);
      } else {
        solved.emplace_back(parent, left + 1);
      }
    }
  }
  for (const auto& [state, unused] : parents) pushes.emplace(state, -1);
  return pushes;
}

/// Even seeds are solvable. Odd ones have walls, boxes and targets anywhere.
Problem small_level(std::uint64_t seed) {
  Rng rng(seed);
  if (seed % 2 == 0) return generate_varied_level({{7, 7}, 4, 2}, rng).problem;
  Problem level{6, 7, std::vector<std::uint8_t>(42, kWall), {}};
  std::vector<int> floor(20);
  for (int cell = 0; cell < 20; ++cell) floor[cell] = (cell / 5 + 1) * 7 + cell % 5 + 1;
  rng.shuffle(floor);
  floor.resize(rng.between(14, 19));
  const int boxes = rng.between(2, 5);
  const int first_box = rng.between(1, 2);
  for (int i = 0; i < std::ssize(floor); ++i)
    level.context[floor[i]] = i < boxes ? kTarget : kFloor;
  level.start = make_state(floor.back(), {&floor[first_box], &floor[first_box + boxes]});
  return level;
}

TEST(Pushes, TheSearchFromBothEndsSolvesJustWhatCanBeSolved) {
  std::array<int, 2> levels{};
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const Problem level = small_level(seed);
    if (by_steps().is_goal(level, level.start) || by_pushes().why_unsolvable(level)) continue;
    const auto explorer = by_pushes().explorer(level, matching_bound);
    while (explorer->advance()) {
    }
    const std::optional<Plan> plan = explorer->plan();
    ASSERT_EQ(plan && solves(by_pushes(), level, *plan), shortest_length(by_steps(), level) > 0)
        << by_steps().format(level, level.start);
    ++levels.at(plan ? 1 : 0);
  }
  EXPECT_GT(levels[0], 3);
  EXPECT_GT(levels[1], 100);
}

TEST(Pushes, TheSearchFromBothEndsSolvesLargeLevelsThatBestFirstSearchDoesNot) {
  const auto large = make_domain("sokoban:size=17,boxes=24,moves=pushes,levels=varied");
  const std::vector<Problem> levels = generate_problems(*large, 40, 3);
  const auto solved = [&](Algorithm algorithm) {
    const SearchSettings settings{.algorithm = algorithm, .budget = 7000};
    const std::vector<Result> results = solve(*large, levels, matching, settings, 1);
    EXPECT_LE(std::ranges::max(results, {}, &Result::nodes).nodes, settings.budget);
    return std::ranges::count(results, Status::solved, &Result::status);
  };
  EXPECT_GE(solved(Algorithm::ends), solved(Algorithm::bestfs) + 3);
}

TEST(Pushes, PruningKeepsAPlanWithTheFewestPushesFromEveryState) {
  int dead = 0;
  int seen_dead = 0;
  Successors children;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Problem level = small_level(seed);
    const std::map<State, int> truth = true_pushes(level);
    for (const auto& [state, left] : truth) {
      children.clear();
      by_pushes().expand(level, state, children);
      bool gets_nearer = left <= 0;
      for (std::size_t i = 0; i < children.count(); ++i) {
        const State child(children.state(i).begin(), children.state(i).end());
        gets_nearer = truth.at(child) == left - 1 || gets_nearer;
      }
      ASSERT_TRUE(gets_nearer) << by_steps().format(level, state);
      ASSERT_TRUE(left < 0 || matching_bound(level, state) <= static_cast<float>(left))
          << by_steps().format(level, state);
      dead += left < 0 ? 1 : 0;
      seen_dead += left < 0 && children.count() == 0 ? 1 : 0;
    }
  }
  EXPECT_GT(seen_dead, 0.9 * dead);
}

TEST(Pushes, ExpandAgreesWithApply) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Rng rng(seed);
    const auto [level, plan] = by_pushes().demonstrate(rng);
    for (const State& state : replay(by_pushes(), level, plan)) {
      Successors fast;
      Successors slow;
      by_pushes().expand(level, state, fast);
      by_pushes().Domain::expand(level, state, slow);
      ASSERT_EQ(fast.moves, slow.moves);
      ASSERT_EQ(fast.states, slow.states);
    }
  }
}

TEST(Pushes, NoAnswerDependsOnWhatWasAskedBefore) {
  const auto answers = [](const Problem& level, const State& state) {
    Successors children;
    by_pushes().expand(level, state, children);
    std::vector<Cell> cells(level.context.size());
    by_pushes().encode(level, state, cells);
    return std::tuple(children.states, matching_bound(level, state), cells);
  };
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Rng rng(seed);
    const Demonstration shown = by_pushes().demonstrate(rng);
    std::vector<State> states = replay(by_pushes(), shown.problem, shown.plan);
    rng.shuffle(states);
    for (const State& state : states) {
      const auto warm = answers(shown.problem, state);
      std::thread([&] { EXPECT_EQ(answers(shown.problem, state), warm); }).join();
    }
  }
}

TEST(Pushes, PlansReplayInSteps) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Rng rng(seed);
    const auto [level, plan] = by_pushes().demonstrate(rng);
    ASSERT_EQ(by_pushes().layout(level), (Layout{12, 12, kSights}));
    ASSERT_TRUE(solves(by_pushes(), level, plan));
    const Plan steps = plan_in_steps(level, plan, 0);
    const Plan shorter = plan_in_steps(level, plan, 200);
    EXPECT_TRUE(solves(by_steps(), level, steps));
    EXPECT_TRUE(solves(by_steps(), level, shorter));
    EXPECT_LE(shorter.size(), steps.size());
    EXPECT_TRUE(solves(by_pushes(), level, plan_in_pushes(level, shorter)));
    EXPECT_EQ(by_pushes().parse_plan(level, by_pushes().format_plan(level, plan)), plan);
  }
}

TEST(Pushes, SearchAndShorteningFindTheFewestStepsOnSmallLevels) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Problem level = small_level(seed);
    const Result result = solve(by_pushes(), {&level, 1}, matching, {.budget = 100000}, 1)[0];
    const int fewest = shortest_length(by_steps(), level);
    ASSERT_EQ(result.status, fewest < 0 ? Status::unsolvable : Status::solved);
    if (fewest < 0) continue;
    EXPECT_EQ(std::ssize(plan_in_steps(level, result.plan, 100000)), fewest);
  }
}

TEST(Pushes, EachKindOfDeadlockIsSeenAtOnce) {
  for (const char* text : {
           "#######\n#     #\n#@ $$ #\n## ## #\n#  .. #\n#     #\n#######",  // Frozen.
           "########\n# $ $ .#\n#      #\n#@ .   #\n########",  // Two boxes for one target.
           "########\n#  $   #\n#  $ . #\n#### .@#\n#      #\n########",  // A closed corral.
       }) {
    const Problem level = problem_of(by_steps(), text);
    Successors children;
    by_pushes().expand(level, level.start, children);
    EXPECT_EQ(shortest_length(by_steps(), level), -1) << text;
    EXPECT_EQ(children.count(), 0) << text;
  }
}

TEST(Pushes, ACorralIsNotHopelessForTargetsThatOtherBoxesFill) {
  const Problem level = problem_of(by_steps(), R"(
#############
#   **    ###
# ***.     ##
### *.#   ###
### $ ### ###
#     *##*   #
####* *****  #
#  #*.*#*#####
#   *.#@  ###
# ##  #   ###
#     $ #    #
#####$  ######
##### $ #####
#####   #####
#############)");
  const Result result = solve(by_pushes(), std::array{level}, matching, {}, 1)[0];
  ASSERT_EQ(result.status, Status::solved);
  EXPECT_TRUE(solves(by_steps(), level, by_pushes().spell_out(level, result.plan, 0)));
}

TEST(Pushes, TheModelSeesReachDeadSquaresAndThePackingOrder) {
  const Problem level = problem_of(by_steps(), "#########\n#@$ #####\n# $   ..#\n#   #####\n#####");
  std::vector<Cell> cells(level.context.size());
  by_pushes().encode(level, level.start, cells);
  EXPECT_EQ(cells[1 * 9 + 1], kDeadFloor);
  EXPECT_EQ(cells[2 * 9 + 3], kLiveFloor);
  EXPECT_EQ(cells[2 * 9 + 2], kNearestBox + 3);
  EXPECT_EQ(cells[2 * 9 + 6], kLaterTarget);
  EXPECT_EQ(cells[2 * 9 + 7], kNextTarget);
  by_pushes().encode(level, make_state(10, {2 * 9 + 4, 2 * 9 + 7}), cells);
  EXPECT_EQ(cells[2 * 9 + 6], kNextTarget + kClosedOff);
  EXPECT_EQ(cells[2 * 9 + 7], kSolid);
}

TEST(Pushes, LevelsAreMadeFromOthers) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Rng rng(seed);
    const auto [level, plan] = by_pushes().demonstrate(rng);
    EXPECT_TRUE(solves(by_pushes(), padded(level, {20, 64}), plan));
    const std::size_t half = (box_count(level.start) + 1) / 2;
    const auto easier = with_fewer_boxes(level, half, rng);
    ASSERT_TRUE(easier);
    EXPECT_EQ(targets_of(*easier).size(), half);
    EXPECT_EQ(box_count(easier->start), half);
    EXPECT_TRUE(std::ranges::includes(boxes_of(level.start), boxes_of(easier->start)));
    EXPECT_TRUE(std::ranges::includes(targets_of(level), targets_of(*easier)));
  }
}

TEST(Pushes, TheSpecRebuildsTheDomain) {
  EXPECT_EQ(by_pushes().name(), "sokoban");
  EXPECT_EQ(make_domain(by_pushes().spec())->spec(), by_pushes().spec());
  EXPECT_EQ(make_domain("sokoban:moves=steps")->spec(), by_steps().spec());
  EXPECT_TRUE(mentions(error_of([] { make_domain("sokoban:moves=pushs"); }), "pushes"));
  Rng rng(1);
  const auto alike = make_domain("sokoban:moves=pushes");
  const auto [level, plan] = alike->demonstrate(rng);
  EXPECT_TRUE(solves(*alike, level, plan));
}

}  // namespace
}  // namespace crtr::sokoban

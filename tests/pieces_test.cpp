// Definitions of ksolve, twsearch and cubing.js, against their own rule for a move.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "puzzle_files.h"

namespace crtr {
namespace {

using Pieces = PuzzleFiles;
using Numbers = std::vector<int>;

/// In each slot of one orbit of four pieces that turn in three ways.
struct Slots {
  Numbers pieces{0, 1, 2, 3};
  Numbers turns{0, 0, 0, 0};

  Slots then(const Slots& move) const {
    Slots next;
    for (int slot = 0; slot < 4; ++slot) {
      next.pieces[slot] = pieces[move.pieces[slot]];
      next.turns[slot] = (turns[move.pieces[slot]] + move.turns[slot]) % 3;
    }
    return next;
  }
};

const Slots kA{{1, 2, 0, 3}, {1, 0, 0, 2}};
const Slots kB{{0, 3, 2, 1}, {0, 2, 0, 0}};

constexpr const char* kKPuzzle = R"({"name": "toy",
"orbits": [{"orbitName": "C", "numPieces": 4, "numOrientations": 3}],
"defaultPattern": {"C": {"pieces": [0, 1, 2, 3], "orientation": [0, 0, 0, 0]}},
"moves": {"A": {"C": {"permutation": [1, 2, 0, 3], "orientationDelta": [1, 0, 0, 2]}},
"B": {"C": {"permutation": [0, 3, 2, 1], "orientationDelta": [0, 2, 0, 0]}}}})";

constexpr const char* kOlderKPuzzle = R"({"orbits": {"C": {"numPieces": 4, "orientations": 3}},
"startPieces": {"C": {"permutation": [0, 1, 2, 3], "orientation": [0, 0, 0, 0]}},
"moves": {"B": {"C": {"permutation": [0, 3, 2, 1], "orientation": [0, 2, 0, 0]}},
"A": {"C": {"permutation": [1, 2, 0, 3], "orientation": [1, 0, 0, 2]}}}})";

// Its moves give a turn for the slot that a piece leaves.
constexpr const char* kKsolve =
    "# A toy\nName Toy\nSet C 4 3\n\nSolved\nC\n1 2 3 4\nEnd\n"
    "Move A\nC\n2 3 1 4\n0 1 0 2 # turns\nEnd\nMove B\nC\n1 4 3 2\n0 0 0 2\nEnd\n";

constexpr const char* kTwsearch =
    "Set C 4 3\nStartState\nEnd\nMoveTransformation A\nC\n1 2 0 3\n1 0 0 2\nEnd\n"
    "MoveTransformation B\nC\n0 3 2 1\n0 2 0 0\nEnd\n";

std::size_t count_states(const Domain& domain) {
  const Problem problem = generate_problem(domain, 0, 0);
  std::set<State> seen{problem.start};
  for (std::deque queue{problem.start}; !queue.empty(); queue.pop_front()) {
    for (int move = 0; move < domain.move_count(problem); ++move) {
      State child = problem.start;
      domain.apply(problem, queue.front(), move, child);
      if (seen.insert(child).second) queue.push_back(child);
    }
  }
  return seen.size();
}

TEST_F(Pieces, EveryFormatMakesTheSamePuzzle) {
  for (const char* text : {kOlderKPuzzle, kKsolve, kTwsearch})
    EXPECT_EQ(puzzle(text)->rules(), puzzle(kKPuzzle)->rules()) << text;
}

TEST_F(Pieces, AScrambleAndItsPatternAreOneInstance) {
  const auto domain = puzzle(kKPuzzle);
  Rng rng(0);
  Slots slots;
  std::string moves;
  for (int step = 0; step < 30; ++step) {
    const bool first = rng.chance(0.5);
    slots = slots.then(first ? kA : kB);
    moves += first ? "A " : "B ";
    Numbers from_one = slots.pieces;
    for (int& piece : from_one) ++piece;
    const Problem scrambled = problem_of(*domain, moves);
    for (const std::string& text :
         {fmt::format("{{\"C\": {{\"pieces\": {},\n\"orientation\": {}}}}}", slots.pieces,
                      slots.turns),
          fmt::format("Scramble x\nC\n{}\n{}\nEnd", fmt::join(from_one, " "),
                      fmt::join(slots.turns, " ")),
          fmt::format("ScrambleAlg x\n{}\nEnd", moves),
          domain->format(scrambled, scrambled.start)}) {
      EXPECT_EQ(problem_of(*domain, text), scrambled) << text;
    }
    EXPECT_TRUE(solves(*domain, scrambled, domain->parse_plan(scrambled, "(" + moves + ")'")));
  }
  const auto found = parse(*domain, "Scramble one\nC\n1 2 3\nEnd\nA Q\nScrambleAlg two\nA2\nEnd");
  EXPECT_EQ(found.at(0).error, "file:3: C has 4 pieces, and this line has 3");
  EXPECT_EQ(found.at(1).error, "file:5: 'Q' is not a move");
  EXPECT_EQ(found.at(2).name + found.at(2).error, "two");
}

TEST_F(Pieces, AlikePiecesAndTurnsThatDoNotShowMakeFewerStates) {
  const std::string moves = "Move A\nC\n2 3 1\nEnd\nMove B\nC\n2 1 3\n1 1 0\nEnd";
  for (const auto& [solved, states] :
       {std::pair{"1 2 3", 24U}, {"1 1 2", 12U}, {"1 2 3\n? ? ?", 6U}, {"1 1 2\n? ? 0", 6U}}) {
    EXPECT_EQ(
        count_states(*puzzle(fmt::format("Set C 3 2\nSolved\nC\n{}\nEnd\n{}", solved, moves))),
        states);
  }
  const auto centre =
      puzzle(R"({"orbits": [{"orbitName": "C", "numPieces": 1, "numOrientations": 4}],
"defaultPattern": {"C": {"pieces": [0], "orientation": [0], "orientationMod": [2]}},
"moves": {"U": {"C": {"permutation": [0], "orientationDelta": [1]}}}})");
  EXPECT_EQ(count_states(*centre), 2U);
  EXPECT_EQ(problem_of(*centre, R"({"C": {"pieces": [0], "orientation": [3]}})"),
            problem_of(*centre, "U"));
}

TEST_F(Pieces, DerivedMovesAreMovesAndSomeMayBeChosen) {
  std::string text = kKPuzzle;
  text.insert(text.size() - 1, R"(, "derivedMoves": {"E": "D2'", "D": "[A: B]"})");
  const auto domain = puzzle(text);
  EXPECT_EQ(problem_of(*domain, "E"), problem_of(*domain, "A B' B' A'"));
  EXPECT_EQ(puzzle(text, ",moves=B;A")->rules(), puzzle(kKPuzzle)->rules());
  EXPECT_TRUE(mentions(refusal(text, ",moves=A;Q"), "'Q'"));
}

TEST_F(Pieces, FaultsNameTheLineAndTheCause) {
  const std::string head = "Set C 2 2\nSolved\nEnd\n";
  for (const auto& [text, cause] : {
           std::pair{head + "Move A\nC\n1 1\nEnd", "c:4: a move must name each piece of C once"},
           {head + "Move A\nD\n2 1\nEnd", "c:5: expected the name of a set"},
           {head + "Move A\nC\n0 1\nEnd", "c:6: a piece's number must be between 1"},
           {head + "Move A\nC\n2 1\n0 2\nEnd", "c:4: an orientation of C"},
           {head + "Move A\nC\n2 1\n", "c:4: no End closes this"},
           {head + "Move A\nC\n2 1\nEnd\nBlock\nEnd", "c:8: Block limits when a move may be made"},
           {head, "at least one Move"},
           {"Set C 9999 9999\n", "c:1: the number of pieces times orientations"},
       }) {
    EXPECT_TRUE(mentions(refusal(text), cause));
  }
  std::string misspelt = kKPuzzle;
  misspelt.replace(misspelt.rfind("Delta"), 1, "d");
  EXPECT_TRUE(mentions(refusal(misspelt), "c:5: move B: C has a key that is not"));
}

}  // namespace
}  // namespace crtr

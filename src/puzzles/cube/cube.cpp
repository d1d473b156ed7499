#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "crtr/choice.h"
#include "puzzles/board.h"
#include "puzzles/cube/facelets.h"
#include "puzzles/cube/list.h"
#include "puzzles/cube/notation.h"
#include "puzzles/plans_from_moves.h"

namespace crtr {
namespace {

using cube::problem_from;

constexpr Layout kFaceletLayout{6, 9, 6};
constexpr Layout kPieceLayout{1, cube::kPieces, cube::kPieceCodes};

/// Where each of the twenty facelets that a quarter turn moves comes from and goes.
using Turn = std::array<std::array<std::uint8_t, 2>, 20>;

std::array<Turn, cube::kQuarterTurns> moved_facelets() {
  std::array<Turn, cube::kQuarterTurns> turns{};
  std::ranges::transform(cube::quarter_turns(), turns.begin(), [](const cube::Permutation& all) {
    Turn turn{};
    auto* next = turn.begin();
    for (std::uint8_t to = 0; to < cube::kFacelets; ++to) {
      if (all[to] != to) *next++ = {all[to], to};
    }
    return turn;
  });
  return turns;
}

Permutations turns_of_facelets() {
  const State solved = cube::solved();
  Permutations puzzle{
      .goal = {solved.begin(), solved.end()},
      .read = [](StateView state,
                 std::span<Cell> labels) { std::ranges::copy(state, labels.begin()); },
      .write = [](std::span<const Cell> labels,
                  std::span<std::uint8_t> state) { std::ranges::copy(labels, state.begin()); }};
  for (const cube::Permutation& turn : cube::quarter_turns())
    puzzle.moves.emplace_back(turn.begin(), turn.end());
  return puzzle;
}

/// A state is the colour of each facelet, in the order U R F D L B.
class Cube final : public Domain {
 public:
  explicit Cube(Parameters& parameters)
      : walk_(parameters.number("walk", 1, 100000).value_or(21)),
        scramble_(parameters.number("scramble", 1, 100000).value_or(20)),
        by_pieces_(find_choice("cells", parameters.text("cells").value_or("facelets"),
                               name_list("facelets", "pieces")) == 1),
        plans_(parameters, turns_of_facelets, "macros") {}

  std::string name() const override { return "cube"; }
  std::string spec() const override {
    return fmt::format("cube:walk={},scramble={}{}{}", walk_, scramble_,
                       by_pieces_ ? ",cells=pieces" : "", plans_.in_spec());
  }

  int move_count(const Problem& /*problem*/) const override { return cube::kQuarterTurns; }

  bool apply(const Problem& /*problem*/, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    std::copy_n(state.data(), cube::kFacelets, child.data());
#pragma GCC unroll 20
    for (const auto [from, to] : turns_[move]) child[to] = state[from];
    return true;
  }

  bool is_goal(const Problem& /*problem*/, StateView state) const override {
    return std::ranges::equal(state, solved_);
  }

  std::optional<std::string> why_unsolvable(const Problem& problem) const override {
    return cube::find_defect(problem.start);
  }

  std::optional<Relabelled> relabel(const Problem& problem, StateView goal) const override {
    return Relabelled{problem_from(cube::recolour(problem.start, goal))};
  }

  std::optional<State> goal_state(const Problem& /*problem*/) const override { return solved_; }

  std::optional<Permutations> permutations(const Problem& /*problem*/) const override {
    return turns_of_facelets();
  }

  Layout layout(const Problem& /*problem*/) const override {
    return by_pieces_ ? kPieceLayout : kFaceletLayout;
  }

  std::shared_ptr<const Domain> encoding_as(const Layout& input) const override {
    if (by_pieces_ == (input == kPieceLayout)) return nullptr;
    auto other = std::make_shared<Cube>(*this);
    other->by_pieces_ = !by_pieces_;
    return other;
  }

  void encode(const Problem& /*problem*/, StateView state, std::span<Cell> cells) const override {
    if (by_pieces_) return cube::encode_pieces(state, cells);
    std::ranges::copy(state, cells.begin());
  }

  void encode_goal(const Problem& problem, std::span<Cell> cells) const override {
    encode(problem, solved_, cells);
  }

  Demonstration demonstrate(Rng& rng) const override {
    if (!plans_.are_random()) return plans_.demonstrate(problem_from(solved_), walk_, rng);
    return reversed_walk(*this, problem_from(solved_), walk_, opposite, false, rng);
  }

  Problem generate(Rng& rng) const override {
    return reversed_walk(*this, problem_from(solved_), scramble_, opposite, false, rng).problem;
  }

  void read(Lines& lines, const OnInstance& on_instance) const override {
    cube::read_list(lines, on_instance);
  }

  std::string format(const Problem& /*problem*/, StateView state) const override {
    std::string facelets;
    for (const std::uint8_t colour : state) facelets += cube::kFaces[colour];
    return facelets;
  }

  std::string draw(const Problem& problem, StateView state) const override {
    const std::string facelets = format(problem, state);
    std::string net;
    for (const std::string_view band : {" U", "LFRB", " D"}) {
      for (std::size_t row = 0; row < 3; ++row) {
        for (const char face : band) {
          net += face == ' ' ? "   " : facelets.substr(9 * cube::kFaces.find(face) + 3 * row, 3);
          net += face == band.back() ? '\n' : ' ';
        }
      }
    }
    net.pop_back();
    return net;
  }

  Plan parse_plan(const Problem& /*problem*/, std::string_view text) const override {
    return cube::parse_face_turns(text);
  }
  std::string format_plan(const Problem& /*problem*/, const Plan& plan) const override {
    return cube::format_face_turns(plan);
  }

 private:
  int walk_;
  int scramble_;
  bool by_pieces_;
  PlansFromMoves plans_;
  State solved_ = cube::solved();
  std::array<Turn, cube::kQuarterTurns> turns_ = moved_facelets();
};

}  // namespace

std::shared_ptr<const Domain> make_cube(Parameters& parameters) {
  return std::make_shared<Cube>(parameters);
}

}  // namespace crtr

#include <algorithm>

#include "core/fail.h"
#include "crtr/choice.h"
#include "puzzles/sokoban/collection.h"
#include "puzzles/sokoban/generator.h"
#include "puzzles/sokoban/level.h"
#include "puzzles/sokoban/notation.h"
#include "puzzles/sokoban/push_encoding.h"
#include "puzzles/sokoban/pushes.h"
#include "text/strings.h"

namespace crtr {
namespace sokoban {
namespace {

class Sokoban final : public FourWayDomain {
 public:
  explicit Sokoban(Parameters& parameters)
      : kind_{board_size(parameters, 5).value_or(BoardSize{10, 10}),
              parameters.number("boxes", 1, 64).value_or(4),
              parameters.number("plays", 1, 100000).value_or(LevelKind::kUsualPlays),
              parameters.number("floor", 0, 90).value_or(LevelKind::kUsualFloor)} {}

  const LevelKind& kind() const { return kind_; }

  std::string name() const override { return "sokoban"; }
  std::string spec() const override {
    std::string text = fmt::format("sokoban:size={},boxes={}", kind_.size.text(), kind_.boxes);
    if (kind_.plays != LevelKind::kUsualPlays) text += fmt::format(",plays={}", kind_.plays);
    if (kind_.floor != LevelKind::kUsualFloor) text += fmt::format(",floor={}", kind_.floor);
    return text;
  }
  std::string spec_for(const Problem& level) const override {
    return fmt::format("sokoban:size={},boxes={}", BoardSize{level.rows, level.cols}.text(),
                       box_count(level.start));
  }

  int move_count(const Problem& /*level*/) const override { return kDirections; }

  bool apply(const Problem& level, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    const int step = offset(level, move);
    const int next = cell_at(state, 0) + step;
    if (level.context[next] == kWall) return false;
    const std::size_t box = find_box(state, next);
    if (box != 0 && (level.context[next + step] == kWall || find_box(state, next + step) != 0)) {
      return false;
    }
    std::ranges::copy(state, child.begin());
    set_cell_at(child, 0, next);
    if (box != 0) move_box(child, box, next + step);
    return true;
  }

  bool is_goal(const Problem& level, StateView state) const override {
    for (std::size_t index = 1; index <= box_count(state); ++index) {
      if (level.context[cell_at(state, index)] != kTarget) return false;
    }
    return true;
  }

  std::optional<std::string> why_unsolvable(const Problem& level) const override {
    const std::vector<int> pushes = push_distances(level, targets_of(level));
    for (const int box : boxes_of(level.start)) {
      if (pushes[box] != kUnreachable) continue;
      return fmt::format("the box in row {}, column {} can never reach a target",
                         box / level.cols + 1, box % level.cols + 1);
    }
    return std::nullopt;
  }

  Layout layout(const Problem& level) const override { return {level.rows, level.cols, kCodes}; }

  void encode(const Problem& level, StateView state, std::span<Cell> cells) const override {
    std::ranges::copy(level.context, cells.begin());
    Cell& player = cells[cell_at(state, 0)];
    player = player == kTarget ? kPlayerOnTarget : kPlayer;
    for (std::size_t index = 1; index <= box_count(state); ++index) {
      Cell& box = cells[cell_at(state, index)];
      box = box == kTarget ? kBoxOnTarget : kBox;
    }
  }

  /// A box on every target, and no player, since the player may end anywhere.
  void encode_goal(const Problem& level, std::span<Cell> cells) const override {
    std::ranges::replace_copy(level.context, cells.begin(), kTarget, kBoxOnTarget);
  }

  std::optional<Cell> padding() const override { return kWall; }
  std::vector<Cell> anchors() const override {
    return {kBoxOnTarget, kBox, kPlayer, kPlayerOnTarget};
  }

  /// A model of pushes reads the same states.
  std::shared_ptr<const Domain> encoding_as(const Layout& input) const override {
    return input.categories == kSights ? by_pushes() : nullptr;
  }
  std::shared_ptr<const Domain> with_moves_of(std::string_view trained) const override {
    const auto parts = split(trained, ":,");
    return std::ranges::count(parts, kPushes) > 0 ? by_pushes() : nullptr;
  }

  Demonstration demonstrate(Rng& rng) const override { return generate_level(kind_, rng); }

  void read(Lines& lines, const OnInstance& on_instance) const override {
    (is_slc(lines) ? read_slc : read_collection)(lines, on_instance);
  }

  std::string format(const Problem& level, StateView state) const override {
    std::vector<Cell> cells(level.context.size());
    encode(level, state, cells);
    return join_cells(level, "", "\n",
                      [&](int cell) { return std::string{kSymbols[cells[cell]]}; });
  }

  Plan parse_plan(const Problem& level, std::string_view text) const override {
    return FourWayDomain::parse_plan(level, expand_run_lengths(text));
  }

  std::string format_plan(const Problem& level, const Plan& plan) const override {
    const std::vector<State> states = replay(*this, level, plan);
    std::string text;
    for (std::size_t i = 0; i < plan.size(); ++i) {
      const bool push = find_box(states[i], cell_at(states[i + 1], 0)) != 0;
      text += std::string_view(push ? "UDLR" : "udlr")[plan[i]];
    }
    return text;
  }

 private:
  static constexpr std::string_view kPushes = "moves=pushes";

  std::shared_ptr<const Domain> by_pushes() const { return make_domain(spec(), kPushes); }

  LevelKind kind_;
};

}  // namespace
}  // namespace sokoban

std::shared_ptr<const Domain> make_sokoban(Parameters& parameters) {
  auto by_steps = std::make_shared<sokoban::Sokoban>(parameters);
  const std::string moves = parameters.text("moves").value_or("steps");
  if (find_choice("moves", moves, name_list("steps", "pushes")) == 0) return by_steps;
  return sokoban::make_push_domain(by_steps, by_steps->kind(), parameters);
}

}  // namespace crtr

#include "puzzles/sokoban/generator.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/fail.h"
#include "core/watch.h"
#include "puzzles/sokoban/level.h"
#include "puzzles/sokoban/push_solver.h"

namespace crtr::sokoban {
namespace {

constexpr int kRoomsTried = 10000;
constexpr int kPullRunsPerBox = 6;
constexpr double kTurnChance = 0.35;

/// The 3x3 patterns stamped along the walk, a bit per cell in reading order: two bars, two
/// corners and a square.
constexpr std::array<int, 5> kStamps{0b000111000, 0b010010010, 0b010011000, 0b011011000,
                                     0b010110000};

Problem carve_room(BoardSize size, double least_floor, Rng& rng) {
  Problem room{size.rows, size.cols, std::vector<std::uint8_t>(size.rows * size.cols, kWall), {}};
  const auto inner_row = [&](int row) { return std::clamp(row, 1, size.rows - 2); };
  const auto inner_col = [&](int col) { return std::clamp(col, 1, size.cols - 2); };
  int row = rng.between(1, size.rows - 2);
  int col = rng.between(1, size.cols - 2);
  std::size_t direction = rng.below(kDirections);
  const int steps = 3 * (size.rows + size.cols) / 2;
  double floor_wanted = least_floor * (size.rows - 2) * (size.cols - 2);
  for (int step = 0; step < steps || floor_wanted > 0; ++step) {
    if (rng.chance(kTurnChance)) direction = rng.below(kDirections);
    row = inner_row(row + kRowStep[direction]);
    col = inner_col(col + kColStep[direction]);
    const int stamp = kStamps[rng.below(kStamps.size())];
    for (int bit = 0; bit < 9; ++bit) {
      if (((stamp >> bit) & 1) == 0) continue;
      const int cell = inner_row(row + bit / 3 - 1) * size.cols + inner_col(col + bit % 3 - 1);
      if (std::exchange(room.context[cell], kFloor) == kWall) --floor_wanted;
    }
  }
  return room;
}

/// Plays a room backwards from its solved position, and keeps the most tangled position seen.
class ReversePlay {
 public:
  ReversePlay(const Problem& room, Rng& rng)
      : room_(room), targets_(targets_of(room)), walks_(room), rng_(rng) {}

  void play(int player) {
    boxes_ = targets_;
    int changes = 0;
    std::size_t last_box = boxes_.size();
    for (std::size_t run = 0; run <= kPullRunsPerBox * boxes_.size(); ++run) {
      walks_.explore(player, boxes_);
      keep_if_best(changes);
      const auto pull = choose_pull();
      if (!pull) return;
      const auto [box, step] = *pull;
      do {
        boxes_[box] += step;
        player = boxes_[box] + step;
      } while (walks_.is_free(player + step) && rng_.chance(0.5));
      changes += box == last_box ? 0 : 1;
      last_box = box;
    }
  }

  /// Empty if no play took every box off the targets.
  const State& best() const { return best_; }

 private:
  struct Pull {
    std::size_t box;
    int step;
  };

  /// Boxes still on a target go first, since a position counts only once none is.
  std::optional<Pull> choose_pull() {
    std::optional<Pull> chosen;
    std::size_t total = 0;
    for (std::size_t box = 0; box < boxes_.size(); ++box) {
      for (int direction = 0; direction < kDirections; ++direction) {
        const int step = offset(room_, direction);
        if (!walks_.reaches(boxes_[box] + step) || !walks_.is_free(boxes_[box] + 2 * step))
          continue;
        const std::size_t weight = room_.context[boxes_[box]] == kTarget ? 4 : 1;
        total += weight;
        if (rng_.below(total) < weight) chosen = Pull{box, step};
      }
    }
    return chosen;
  }

  /// The score is the changes of box times the boxes' total displacement.
  void keep_if_best(int changes) {
    int displacement = 0;
    for (std::size_t box = 0; box < boxes_.size(); ++box) {
      if (room_.context[boxes_[box]] == kTarget) return;
      displacement += std::abs(boxes_[box] / room_.cols - targets_[box] / room_.cols) +
                      std::abs(boxes_[box] % room_.cols - targets_[box] % room_.cols);
    }
    if (changes * displacement <= best_score_) return;
    best_score_ = changes * displacement;
    best_ = make_state(walks_.reached()[rng_.below(walks_.reached().size())], boxes_);
  }

  const Problem& room_;
  std::vector<int> targets_;
  std::vector<int> boxes_;
  Walks walks_;
  Rng& rng_;
  State best_;
  int best_score_ = 0;
};

}  // namespace

Demonstration generate_level(const LevelKind& kind, Rng& rng) {
  const auto& [size, boxes, plays, floor_percent] = kind;
  for (int attempt = 0; attempt < kRoomsTried; ++attempt) {
    check_stop();
    Problem level = carve_room(size, floor_percent / 100.0, rng);
    std::vector<int> floor;
    for (int cell = 0; cell < std::ssize(level.context); ++cell) {
      if (level.context[cell] == kFloor) floor.push_back(cell);
    }
    if (std::ssize(floor) <= 2 * boxes) continue;
    rng.shuffle(floor);
    for (int box = 0; box < boxes; ++box) level.context[floor[box]] = kTarget;

    ReversePlay reverse_play(level, rng);
    for (int play = 0; play < plays; ++play) {
      check_stop();
      // A room that yields nothing in the usual number of plays is not worth more.
      if (play == LevelKind::kUsualPlays && reverse_play.best().empty()) break;
      reverse_play.play(floor[boxes + rng.below(floor.size() - boxes)]);
    }
    level.start = reverse_play.best();
    if (level.start.empty()) continue;
    if (auto plan = solve_by_pushes(level)) return {std::move(level), std::move(*plan)};
  }
  fail("cannot generate a {}x{} level with {} boxes; use fewer boxes or a larger size", size.rows,
       size.cols, boxes);
}

}  // namespace crtr::sokoban

#include "puzzles/sokoban/analyst.h"

#include "core/limits.h"
#include "puzzles/sokoban/level.h"

namespace crtr::sokoban {
namespace {

constexpr std::size_t kMostBytesKept = 64 * limits::kMegabyte;
/// Places times targets. A larger maze takes too long to measure again whenever a box freezes.
constexpr int kLargestMazeRemeasured = 20000;

}  // namespace

Analyst& Analyst::of(const Problem& level, StateView state) {
  thread_local Analyst analyst;
  if (analyst.cols_ != level.cols || analyst.context_ != level.context) analyst.load_level(level);
  if (!std::ranges::equal(state, analyst.state_)) analyst.load_state(state);
  return analyst;
}

void Analyst::load_level(const Problem& level) {
  context_ = level.context;
  cols_ = level.cols;
  squares_.clear();
  floor_ = targets_ = Squares(level.rows);
  for (int row = 0; row < level.rows; ++row) {
    for (int col = 0; col < level.cols; ++col) {
      const std::uint8_t code = context_[squares_.size()];
      squares_.push_back(row * kLargestSide + col);
      if (code != kWall) floor_.add(squares_.back());
      if (code == kTarget) targets_.add(squares_.back());
    }
  }
  whole_ = tables_ = nullptr;
  state_.clear();
}

void Analyst::load_state(StateView state) {
  state_.assign(state.begin(), state.end());
  knows_pushes_ = false;
  player_ = squares_[cell_at(state, 0)];
  boxes_ = Squares(floor_.rows());
  for (std::size_t box = 1; box <= box_count(state); ++box)
    boxes_.add(squares_[cell_at(state, box)]);
  if (known_bytes_ > kMostBytesKept) {
    known_.clear();
    known_bytes_ = 0;
    whole_ = nullptr;
  }
  if (whole_ == nullptr || !whole_->maze.floor().has(player_)) {
    whole_ = &tables_for(floor_.region_of(player_));
    tables_ = nullptr;
  }
  const Maze& whole = whole_->maze;
  const Squares frozen = frozen_boxes(whole, boxes_);
  if (tables_ != nullptr && frozen == frozen_ && maze().floor().has(player_)) return;
  frozen_ = frozen;
  const bool remeasure = !frozen.empty() && frozen.is_within(targets_) &&
                         whole.place_count() * whole.target_count() <= kLargestMazeRemeasured;
  tables_ = remeasure ? &tables_for((floor_ - frozen).region_of(player_)) : whole_;
}

Analyst::Tables& Analyst::tables_for(const Squares& floor) {
  const std::uint64_t key = Rng(floor.hash(), Stream::general, targets_.hash()).next();
  const auto [entry, fresh] = known_.try_emplace(key, floor, targets_, key);
  if (fresh) known_bytes_ += entry->second.maze.bytes();
  return entry->second;
}

std::optional<int> Analyst::pushes_left() {
  const Squares& in_play = maze().floor();
  if (!frozen_.is_within(targets_) || boxes_ - in_play != targets_ - in_play) return std::nullopt;
  places_.clear();
  (boxes_ & in_play).for_each([&](Square box) { places_.push_back(maze().place(box, player_)); });
  return tables_->matching.solve(maze().table(), places_);
}

const std::vector<Push>& Analyst::pushes() {
  if (std::exchange(knows_pushes_, true)) return pushes_;
  pushes_.clear();
  if (!pushes_left()) return pushes_;
  const Position position{boxes_ & maze().floor(), reach()};
  for_each_push(maze(), position, [&](Push push) { pushes_.push_back(push); });
  corrals_.prune(maze(), tables_->key, position, pushes_);
  return pushes_;
}

}  // namespace crtr::sokoban

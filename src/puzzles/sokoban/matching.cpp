#include "puzzles/sokoban/matching.h"

#include <numeric>

namespace crtr::sokoban {
namespace {

constexpr int kEndless = 1 << 30;
/// Prices only rise, so they start again long before they could overflow.
constexpr int kHighestPrice = 1 << 26;

}  // namespace

Matching::Matching(PushTable table)
    : seated_(table.columns, kNone),
      price_(seated_.size()),
      unseated_(table.pushes.size() / std::max(table.columns, 1)),
      cost_(seated_.size()),
      via_(seated_.size()),
      open_(seated_.size()) {}

std::optional<int> Matching::solve(PushTable table, std::span<const int> places) {
  if (std::ranges::any_of(price_, [](int price) { return price > kHighestPrice; })) {
    std::ranges::fill(price_, 0);
    std::ranges::fill(seated_, kNone);
  }
  for (const int place : places) unseated_[place] = 1;
  for (int& place : seated_) {
    if (place != kNone && std::exchange(unseated_[place], 0) == 0) place = kNone;
  }
  bool possible = true;
  for (const int place : places) {
    if (std::exchange(unseated_[place], 0) != 0) possible = possible && seat(table, place);
  }
  if (!possible) return std::nullopt;
  int total = 0;
  for (std::size_t target = 0; target < seated_.size(); ++target)
    total += table[seated_[target]][target];
  return total;
}

/// Dijkstra's search for the cheapest chain of boxes that make way, up to a free target.
bool Matching::seat(PushTable table, int place) {
  std::ranges::fill(cost_, kEndless);
  std::iota(open_.begin(), open_.end(), 0);
  std::size_t open = open_.size();
  int target = kNone;
  for (int box = place; box != kNone; box = seated_[target]) {
    const auto pushes = table[box];
    const int so_far = target == kNone ? 0 : cost_[target] - pushes[target] - price_[target];
    std::int64_t best = std::int64_t{kEndless} << 32;
    for (std::size_t index = 0; index < open; ++index) {
      const int next = open_[index];
      const int cost =
          pushes[next] == Maze::kNever ? kEndless : so_far + pushes[next] + price_[next];
      via_[next] = cost < cost_[next] ? target : via_[next];
      cost_[next] = std::min(cost, cost_[next]);
      // Among equals a free target goes first, as it ends the search.
      const auto taken = static_cast<std::int64_t>(seated_[next] != kNone);
      best = std::min(
          best, std::int64_t{cost_[next]} << 32 | taken << 16 | static_cast<std::int64_t>(index));
    }
    if (best >> 32 == kEndless) return false;
    std::swap(open_[best & 0xffff], open_[--open]);
    target = open_[open];
  }
  for (const int closed : std::span(open_).subspan(open))
    price_[closed] += cost_[target] - cost_[closed];
  for (; via_[target] != kNone; target = via_[target]) seated_[target] = seated_[via_[target]];
  seated_[target] = place;
  return true;
}

}  // namespace crtr::sokoban

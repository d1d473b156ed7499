#include "method/stage.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace crtr::method {

Stage::Stage(std::vector<Macro> macros, std::span<const Shuffle> effects, const Order& order,
             std::size_t stage)
    : macros_(std::move(macros)), nodes_(1), sources_(1) {
  const std::size_t depth = std::min(kDepth, order.stages() - stage);
  std::ranges::copy(std::span(order.wanted).subspan(stage, depth), std::back_inserter(wanted_));
  for (const Shuffle& effect : effects) {
    for (const Point home : std::span(order.homes).subspan(stage, depth))
      keys_.push_back(effect[home]);
  }
  std::vector<std::uint32_t> numbers(macros_.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  grow(0, numbers, 0);
}

const Macro* Stage::shortest_for(std::span<const Look> looks) const {
  std::size_t first = macros_.size();
  find(
      looks,
      [&](std::span<const std::uint32_t> numbers, std::size_t /*solved*/) {
        first = std::min<std::size_t>(first, numbers[0]);
      },
      1);
  return first < macros_.size() ? &macros_[first] : nullptr;
}

/// `numbers` are in order.
void Stage::grow(std::size_t node, std::span<std::uint32_t> numbers, std::size_t depth) {
  constexpr std::size_t kListed = 16;
  nodes_[node].first_listed = listed_.size();
  std::array<bool, kParities> is_listed{};
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (!std::exchange(is_listed.at(macros_[numbers[i]].parity), true) || i < kListed)
      listed_.push_back(numbers[i]);
  }
  nodes_[node].listed = listed_.size() - nodes_[node].first_listed;
  if (depth == wanted_.size() || (depth > 0 && numbers.size() == 1)) return;
  std::ranges::sort(numbers, {},
                    [&](std::uint32_t number) { return std::pair(key(number, depth), number); });
  std::vector<std::size_t> starts;
  nodes_[node].first_child = nodes_.size();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (i > 0 && key(numbers[i], depth) == sources_.back()) continue;
    starts.push_back(i);
    sources_.push_back(key(numbers[i], depth));
  }
  nodes_[node].children = starts.size();
  nodes_.resize(sources_.size());
  starts.push_back(numbers.size());
  for (std::size_t i = 0; i + 1 < starts.size(); ++i)
    grow(nodes_[node].first_child + i, numbers.subspan(starts[i], starts[i + 1] - starts[i]),
         depth + 1);
}

}  // namespace crtr::method

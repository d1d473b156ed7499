#pragma once

#include <optional>
#include <vector>

#include "crtr/domain.h"

namespace crtr {

/// What a domain works out about the states of one problem with no learning, for the lazy search.
/// It stays on the thread that made it. All but `look_at` are about the last state looked at.
class Adviser {
 public:
  virtual ~Adviser() = default;

  /// Estimates the moves left. Infinity is a proof that there is no plan from `state`.
  virtual float look_at(StateView state) = 0;
  /// The moves that seem to help.
  virtual std::span<const Move> preferred() = 0;
  /// Numbers for what is true, which tell whether a state has anything new.
  virtual std::span<const std::uint32_t> facts() const = 0;
  /// Legal moves towards one part of the goal, counted from the most promising. There may be
  /// none. Past the last part it gives nothing.
  virtual std::optional<Plan> lead(std::size_t part) = 0;
  /// Only this needs no `look_at`. `plan` leads from `state` to a goal. For each of the `others`
  /// moves: how much dearer the plan becomes if that goes first, or nothing if it then fails.
  virtual std::vector<std::optional<Cost>> regrets(StateView state, std::span<const Move> plan,
                                                   std::span<const Move> others) = 0;
  /// About the nanoseconds that it has spent. They are counted and not timed, so a search repeats.
  virtual std::uint64_t work() const = 0;
};

}  // namespace crtr

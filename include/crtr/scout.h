#pragma once

#include "crtr/rules.h"

namespace crtr {

/// Stands at one state of a problem, and tells of its moves without making their states, of which
/// there may be thousands. It stays on the thread that made it. Any other call to the domain may
/// move it, so the lazy search says where to stand before each look.
class Scout {
 public:
  struct Listed {
    std::size_t count = 0;
    bool lacks_room = false;  ///< As `Successors::partial`.
  };

  virtual ~Scout() = default;

  /// Lists at least the first `most` legal moves. The rest is about those, by their places.
  virtual Listed look_from(StateView state, std::size_t most) = 0;
  virtual Move move(std::size_t place) const = 0;
  virtual Cost cost(std::size_t place) const = 0;
  /// Hashes of what the move makes true, valid until the next call.
  virtual std::span<const std::uint64_t> gains(std::size_t place) = 0;
  virtual void add_child(std::size_t place, Successors& out) = 0;
  /// Puts those places first whose moves have most to do with how the state differs from `before`.
  virtual void sort_by_bearing(StateView /*before*/, std::span<std::uint32_t> /*places*/) {}

  /// How many parts of the goal are false in any state, if the goal has parts.
  virtual std::optional<std::size_t> goals_left(StateView /*state*/) { return std::nullopt; }
};

}  // namespace crtr

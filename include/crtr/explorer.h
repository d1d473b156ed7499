#pragma once

#include <functional>

#include "crtr/rules.h"

namespace crtr {

/// A domain's own search of one problem from both of its ends. It stays on the thread that made it.
class Explorer {
 public:
  /// Estimates how far a state is from a problem's goal. That may be another problem, whose goal is
  /// a state on the way back from the real one's.
  using Rate = std::function<float(const Problem&, StateView)>;

  virtual ~Explorer() = default;

  /// Stores at most one more state. Returns false once it has a plan, or has proved that there is
  /// none. It counts its work and does not time it, so a search repeats.
  virtual bool advance() = 0;
  virtual std::int64_t nodes() const = 0;
  virtual std::optional<Plan> plan() const = 0;
};

}  // namespace crtr

#pragma once

#include <algorithm>
#include <cmath>

#include "crtr/rng.h"

// Which part of a plan is searched next, and how.
namespace crtr {

struct Rung {
  std::size_t size = 0;  ///< In moves.
  std::size_t width = 0;
  double weight = 1;  ///< Times the search's.
};

/// Between `1 / spread` and `spread`.
inline double draw_factor(double spread, Rng& rng) {
  return std::pow(spread, 2 * rng.uniform() - 1);
}

/// A domain's own parts start small, with a narrow beam. They grow whenever a plan has been gone
/// over several times to no gain, and start again once they are the whole plan.
class Ladder {
 public:
  Rung draw(std::size_t length, Rng& rng) const {
    const double own = std::min(size() * draw_factor(1.5, rng), 0.9 * static_cast<double>(length));
    return {std::max<std::size_t>(1, static_cast<std::size_t>(own)),
            static_cast<std::size_t>(kFirstWidth * std::pow(kWidthGrowth, level_)),
            draw_factor(1.5, rng)};
  }

  /// For parts of so many `moves` in all.
  void note(std::size_t moves, std::size_t length, bool gained) {
    covered_ = gained ? 0 : covered_ + moves;
    if (covered_ < kPatience * length) return;
    covered_ = 0;
    level_ = size() < static_cast<double>(length) && level_ < kHighest ? level_ + 1 : 0;
  }

 private:
  static constexpr double kFirstSize = 50, kSizeGrowth = 1.3;
  static constexpr double kFirstWidth = 3, kWidthGrowth = 1.5;
  static constexpr std::size_t kPatience = 6;
  static constexpr int kHighest = 12;

  double size() const { return kFirstSize * std::pow(kSizeGrowth, level_); }

  int level_ = 0;
  std::size_t covered_ = 0;
};

/// Any other domain's plan is searched again from some point to its end. The whole will next be
/// searched at `width`, so this is narrower, and tries other weights.
inline Rung draw_ending(std::size_t length, std::size_t width, Rng& rng) {
  return {1 + rng.below(length), std::max<std::size_t>(1, width / 4), draw_factor(3, rng)};
}

}  // namespace crtr

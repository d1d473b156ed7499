#pragma once

#include <vector>

#include "crtr/rng.h"

namespace crtr::pddl {

/// Chooses among a few ways to spend work, the more often the more they have lately gained by it.
class Bandit {
 public:
  explicit Bandit(std::size_t ways) : gains_(ways), work_(ways) {}

  std::size_t choose(Rng& rng, std::size_t ways) const {
    double sum = 0;
    for (std::size_t way = 0; way < ways; ++way) sum += rate(way);
    if (sum == 0 || rng.chance(kChanceOfAny)) return rng.below(ways);
    double left = sum * rng.uniform();
    std::size_t way = 0;
    while (way + 1 < ways && (left -= rate(way)) > 0) ++way;
    return way;
  }
  void note(std::size_t way, double gain, double work, double kept) {
    gains_[way] = kept * gains_[way] + gain;
    work_[way] = kept * work_[way] + work;
  }

 private:
  static constexpr double kChanceOfAny = 0.35;

  double rate(std::size_t way) const { return gains_[way] / (work_[way] + 1); }

  std::vector<double> gains_, work_;
};

}  // namespace crtr::pddl

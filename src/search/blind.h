#pragma once

#include <algorithm>

#include "crtr/heuristic.h"

namespace crtr {

/// Rates every state 0.
inline std::unique_ptr<Heuristic> make_blind() {
  struct Blind final : Heuristic {
    bool is_blind() const override { return true; }
    void score(std::span<const Query> queries) override {
      for (const Query& query : queries) std::ranges::fill(query.distances, 0.F);
    }
  };
  return std::make_unique<Blind>();
}

}  // namespace crtr

#pragma once

#include <fmt/format.h>

#include "helpers.h"
#include "pddl/pddl.h"

namespace crtr {

inline std::shared_ptr<const Domain> domain_from(std::string_view text) {
  const Text decoded = Text::decode("domain", text);
  Lines lines(decoded);
  return pddl::make_domain(lines);
}

/// States of random walks, in an order that jumps about.
inline std::vector<State> scattered_states(const Domain& domain, const Problem& problem) {
  std::vector<State> states{problem.start};
  Rng rng(1);
  while (states.size() < 200) {
    Successors children;
    domain.expand(problem, states[states.size() - 1 - rng.below(states.size()) / 8], children);
    const StateView next =
        children.count() > 0 ? children.state(rng.below(children.count())) : problem.start;
    states.emplace_back(next.begin(), next.end());
  }
  rng.shuffle(states);
  return states;
}

}  // namespace crtr

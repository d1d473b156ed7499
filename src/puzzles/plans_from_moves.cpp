#include "puzzles/plans_from_moves.h"

#include "core/fail.h"
#include "crtr/choice.h"

namespace crtr {

PlansFromMoves::PlansFromMoves(Parameters& parameters, const std::function<Permutations()>& puzzle,
                               std::string_view former)
    : name_(parameters.text("plans").value_or("random")) {
  const bool is_former = !former.empty() && name_ == former;
  if (!is_former && find_choice("plans", name_, name_list("random", "direct", "rules")) == 0)
    return;
  try {
    demonstrator_.emplace(puzzle());
  } catch (const Error& error) {
    if (former.empty() || name_ == "direct") fail("{}; add plans=random", error.what());
    if (!is_former) name_ = "random";
  }
}

Demonstration PlansFromMoves::demonstrate(Problem solved, int walk, Rng& rng) const {
  const method::Demonstrator& own = demonstrator_.value();
  return name_ == "direct" ? own.direct_walk(std::move(solved), walk, rng)
                           : own.by_method(std::move(solved), rng);
}

}  // namespace crtr

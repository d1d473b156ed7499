#include "method/demonstrations.h"

#include "core/fail.h"
#include "core/watch.h"
#include "method/method.h"

namespace crtr::method {

Demonstrator::Demonstrator(Permutations puzzle)
    : puzzle_(std::move(puzzle)), pieces_(puzzle_), words_(pieces_) {
  if (pieces_.count() == 0) fail("no move changes the goal, so there is nothing to learn");
}

Demonstration Demonstrator::starting_at(const Looks& start, Problem problem,
                                        const Word& plan) const {
  pieces_.write_state(puzzle_, start, problem.start);
  return {std::move(problem), {plan.begin(), plan.end()}};
}

Demonstration Demonstrator::by_method(Problem solved, Rng& rng) const {
  const std::shared_ptr<const Method> method = method_for(puzzle_, Purpose::plain_plans);
  while (true) {
    check_stop();
    const Looks start = method->scrambled(rng);
    if (const auto plan = method->plain_plan(start); plan && !plan->empty())
      return starting_at(start, std::move(solved), *plan);
  }
}

Demonstration Demonstrator::direct_walk(Problem solved, std::size_t length, Rng& rng) const {
  Word plan;
  Word longer;
  // Where all moves commute, a walk can run out of them.
  for (std::size_t misses = 0; plan.size() < length && misses < 8 * words_.moves(); ++misses) {
    check_stop_at(plan.size());
    longer = plan;
    words_.append(longer, rng.below(words_.moves()));
    if (longer.size() <= plan.size()) continue;
    plan.swap(longer);
    misses = 0;
  }
  Looks start = pieces_.goal();
  words_.apply<Look>(words_.undone(plan), start);
  return starting_at(start, std::move(solved), plan);
}

}  // namespace crtr::method

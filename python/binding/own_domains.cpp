// What the package asks about domains that are written in Python.
#include <cmath>

#include "compiled_domain.h"
#include "domain/replay.h"

namespace crtr::python {
namespace {

std::shared_ptr<Domain> adapt_domain(nb::object adapter, bool compiled) {
  if (compiled) return compile_domain(std::move(adapter));
  return std::make_shared<AdaptedDomain>(std::move(adapter));
}

nb::object adapter_of(const Domain& domain) {
  const auto* const adapted = dynamic_cast<const AdaptedDomain*>(&domain);
  return adapted != nullptr ? adapted->adapter() : nb::none();
}

/// Replays a plan that a search found through the plain methods, and returns its labels. Throws
/// Error if compiled methods priced it otherwise, or if a bound on the way was too high.
nb::list checked_labels(const Domain& searched, const Problem& problem, const Plan& plan,
                        Cost cost) {
  const AdaptedDomain plain(adapter_of(searched));
  // Sums differ in their last digits with their order, and a user's may be in single precision.
  const Cost slack = 1e-6 * cost;
  const auto differs = [&] {
    fail("{}'s methods give other results when they are compiled; does a value overflow its type?",
         plain.name());
  };
  State state = problem.start;
  State child = state;
  Cost left = cost;
  for (std::size_t made = 0; made < plan.size(); ++made) {
    if (const Cost bound = plain.bound(problem, state); bound > left + slack) {
      fail(
          "bound must never exceed the cost that is left, but after {} moves of a plan it gives "
          "{:g}, and the rest costs {:g}",
          made, bound, left);
    }
    if (!plain.apply(problem, state, plan[made], child)) differs();
    left -= plain.move_cost(problem, state, plan[made]);
    state.swap(child);
  }
  if (std::abs(left) > slack || !plain.is_goal(problem, state)) differs();
  return plain.labels_of(problem, plan);
}

/// The fault, length and cost of a plan that is a list. As text, its labels might run together.
std::tuple<std::string, std::size_t, Cost> judge_labels(const Domain& domain,
                                                        const Problem& problem,
                                                        const nb::list& labels) {
  const Plan plan = dynamic_cast<const AdaptedDomain&>(domain).plan_of(problem, labels);
  try {
    const auto [end, cost] = follow_plan(domain, problem, plan);
    return {domain.is_goal(problem, end) ? "" : "the plan does not end at the goal", labels.size(),
            cost};
  } catch (const Error& error) {
    return {error.what(), labels.size(), 0};
  }
}

}  // namespace

void bind_own_domains(nb::module_& module) {
  module.def("adapt_domain", adapt_domain);
  module.def("adapter_of", adapter_of);
  module.def("checked_labels", checked_labels);
  module.def("judge_labels", judge_labels);
}

}  // namespace crtr::python

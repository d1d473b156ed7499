#include "adapted_domain.h"

namespace crtr::python {

void AdaptedExpander::expand(StateView states, Branches& out) const {
  const Callbacks& calls = domain_.calls();
  const std::size_t size = problem_.start.size();
  calling_python([&] {
    Arguments before{calls.context_of(problem_), {}};
    Arguments after = before;
    LabelledListing listing;
    for (; !states.empty(); states = states.subspan(size)) {
      check_stop();
      before.state = calls.array_of(states.first(size));
      calls.list(before, size, listing);
      for (const Listing::Entry& entry : listing.entries) {
        const StateView child = listing.child(entry);
        after.state = calls.array_of(child);
        Branch branch{.move = entry.move, .reaches_goal = calls.is_goal(after)};
        if (!branch.reaches_goal) branch.estimate = branch.bound = calls.bound(after);
        if (branch.bound == kNoPlan) continue;
        const nb::handle label = listing.labels[entry.place];
        branch.cost = calls.move_cost(before, label);
        const std::span<float> row = out.add(branch);
        if (!row.empty()) calls.features(before, label, row);
        out.children.insert(out.children.end(), child.begin(), child.end());
      }
      out.end_state();
    }
  });
}

}  // namespace crtr::python

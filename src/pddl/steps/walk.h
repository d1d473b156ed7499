#pragma once

#include "pddl/plans.h"
#include "pddl/steps/operators.h"

namespace crtr::pddl {

/// Steps, each with the literals that it made true.
struct Trace {
  struct Taken {
    const Operator* op;
    Cost cost;
    std::uint32_t first_flip, end_flip;
  };

  std::span<const Literal> flips_of(const Taken& taken) const {
    return std::span(flips).subspan(taken.first_flip, taken.end_flip - taken.first_flip);
  }
  void keep_first(std::size_t count) {
    steps.resize(count);
    flips.resize(steps.empty() ? 0 : steps.back().end_flip);
  }

  std::vector<Taken> steps;
  std::vector<Literal> flips;

  Cost cost() const {
    Cost sum = 0;
    for (const Taken& taken : steps) sum += taken.cost;
    return sum;
  }
};

Steps steps_of(const Trace& trace);

/// Takes operators one after another, and keeps their trace.
class Walk {
 public:
  /// `operators` must outlive it.
  explicit Walk(Operators& operators)
      : generator_(operators.finder().generator()), operators_(operators) {}

  SuccessorGenerator& generator() const { return generator_; }
  Operators& operators() const { return operators_; }
  const Trace& trace() const { return trace_; }

  void start_at(StateView state);
  /// At the `state` to which the first steps of `earlier` lead.
  void start_at(StateView state, const Trace& earlier, std::size_t steps);

  /// Takes back all steps but the first few.
  void go_back_to(std::size_t steps);

  bool holds(Literal literal) const {
    return operators_.meaning(literal).holds_in(generator_.state());
  }
  bool allows(const Operator& op) const;
  /// Returns false, and stays, if it is not legal. Throws StateIsFull.
  bool take(const Operator& op);

  /// About the nanoseconds that it, and searches for its steps, have spent. Others that use the
  /// generator add to it, so only differences within one call mean anything.
  std::uint64_t work() const;
  void add_work(std::uint64_t work) { work_ += work; }

 private:
  SuccessorGenerator& generator_;
  Operators& operators_;
  Trace trace_;
  std::uint64_t work_ = 0;
};

}  // namespace crtr::pddl

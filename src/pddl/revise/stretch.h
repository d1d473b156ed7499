#pragma once

#include "pddl/revise/needs.h"
#include "pddl/steps/mender.h"

namespace crtr::pddl {

using Operations = std::vector<const Operator*>;

/// Some steps in a row of a plan, as a problem of their own: to get from the state before them to
/// one from which the rest of the plan still works. It holds one way to do that, and tries others.
class Stretch {
 public:
  /// Both must outlive it.
  Stretch(Walk& walk, Mender& mender) : walk_(walk), mender_(mender), needs_(walk.operators()) {}

  void cut_from(StateView start, const Operations& plan, std::size_t first, std::size_t end);

  const Trace& trace() const { return trace_; }
  std::span<const Intent> intents() const { return intents_; }
  Cost cost() const { return cost_; }
  Operations steps() const;

  /// Leads the walk to where an intent's approach begins.
  void walk_to(std::size_t intent);
  /// Goes on from there by other intents, and leaves out the steps that are then needless. Returns
  /// the cost of all the steps, if they work.
  std::optional<Cost> try_out(std::span<const Intent> rest, int depth);
  const Operations& tried() const { return tried_; }
  /// Makes those the stretch's steps.
  void accept();

 private:
  bool reaches_the_end(int depth);
  void drop_needless_steps();
  void take_over(const Operations& steps);
  void find_intents();
  bool is_approach(const Operator& op, std::span<const Literal> flips) const;

  Walk& walk_;
  Mender& mender_;
  Needs needs_;
  bool ends_the_plan_ = false;

  Trace trace_;
  Cost cost_ = 0;
  std::size_t stride_ = 1;
  std::vector<State> snapshots_;  ///< After each `stride_` steps.
  std::vector<Intent> intents_;
  std::vector<Literal> purposes_;
  std::vector<Literal> wanted_;  ///< The final needs that its steps touch.

  Operations tried_;
  Cost tried_cost_ = 0;
};

}  // namespace crtr::pddl

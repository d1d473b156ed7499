#pragma once

#include "crtr/adviser.h"
#include "domains/pddl/mover.h"
#include "domains/pddl/relaxed/relaxed_plan.h"

namespace crtr::pddl {

/// Advises from a relaxed plan. A lead tries to carry out the part of it that serves one goal.
class RelaxedAdviser final : public Adviser {
 public:
  /// Others on this thread may use the mover between calls.
  RelaxedAdviser(std::shared_ptr<Mover> mover, std::shared_ptr<const Graph> graph);

  float look_at(StateView state) override;
  std::span<const Move> preferred() override;
  std::span<const std::uint32_t> facts() const override { return relaxed_.true_nodes(); }
  std::optional<Plan> lead(std::size_t part) override;
  std::uint64_t work() const override { return work_ + relaxed_.work(); }

 private:
  std::size_t false_goals();
  bool holds(Node node) const;
  bool achieve(Node node, int depth, Plan& plan);
  bool take_move_to(Node node, Plan& plan);

  std::shared_ptr<Mover> mover_;
  std::shared_ptr<const Graph> graph_;
  RelaxedPlan relaxed_;
  State state_;
  std::vector<Move> preferred_;
  std::uint64_t work_ = 0;
};

}  // namespace crtr::pddl

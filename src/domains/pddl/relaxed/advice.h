#pragma once

#include "crtr/adviser.h"
#include "domains/pddl/mover.h"
#include "domains/pddl/relaxed/relaxed_plan.h"

namespace crtr::pddl {

/// Advises from a relaxed plan. A lead tries to carry out the part of it that serves one goal.
class RelaxedAdviser final : public Adviser {
 public:
  using FindGraph = std::function<std::shared_ptr<const Graph>()>;

  /// Others on this thread may use the mover between calls. The graph is found when first needed.
  RelaxedAdviser(std::shared_ptr<Mover> mover, FindGraph find_graph)
      : mover_(std::move(mover)), find_graph_(std::move(find_graph)) {}

  float look_at(StateView state) override;
  std::span<const Move> preferred() override;
  std::span<const std::uint32_t> facts() const override { return relaxed_->true_nodes(); }
  std::optional<Plan> lead(std::size_t part) override;
  std::vector<std::optional<Cost>> regrets(StateView state, std::span<const Move> plan,
                                           std::span<const Move> others) override;
  std::uint64_t work() const override { return work_ + (relaxed_ ? relaxed_->work() : 0); }

 private:
  std::size_t false_goals();
  bool holds(Node node) const;
  bool is_undisturbed(Node goal) const;
  bool is_position(Node node) const;
  bool achieve(Node node, int depth, Plan& plan);
  bool take_move_to(Node node, Plan& plan);

  std::shared_ptr<Mover> mover_;
  FindGraph find_graph_;
  std::shared_ptr<const Graph> graph_;
  std::unique_ptr<RelaxedPlan> relaxed_;
  State state_;
  std::vector<Move> preferred_;
  std::uint64_t work_ = 0;
};

}  // namespace crtr::pddl

#pragma once

#include "crtr/guidance.h"
#include "pddl/relaxed/relaxed_plan.h"
#include "pddl/successor_generator.h"

namespace crtr::pddl {

/// Hoffmann and Nebel's FF heuristic, with its preferred moves. A lookahead plan, after Vidal's
/// YAHSP, tries to carry out the part of the relaxed plan that serves one goal.
class FfHeuristic final : public LookaheadHeuristic {
 public:
  using FindGraph = std::function<std::shared_ptr<const Graph>()>;

  /// Others on this thread may use the generator between calls. The graph is found when first
  /// needed.
  FfHeuristic(std::shared_ptr<SuccessorGenerator> generator, FindGraph find_graph)
      : generator_(std::move(generator)), find_graph_(std::move(find_graph)) {}

  float evaluate(StateView state) override;
  std::span<const Move> preferred_moves() override;
  std::span<const std::uint32_t> facts() const override { return relaxed_->true_nodes(); }
  std::optional<Plan> lookahead_plan(std::size_t part) override;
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

  std::shared_ptr<SuccessorGenerator> generator_;
  FindGraph find_graph_;
  std::shared_ptr<const Graph> graph_;
  std::unique_ptr<RelaxedPlan> relaxed_;
  State state_;
  std::vector<Move> preferred_;
  std::uint64_t work_ = 0;
};

}  // namespace crtr::pddl

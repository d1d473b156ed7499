#pragma once

#include "crtr/guidance.h"
#include "pddl/relaxed/pursuer.h"

namespace crtr::pddl {

using FindGraph = std::function<std::shared_ptr<const Graph>()>;

/// Hoffmann and Nebel's FF heuristic, with its preferred moves. A lookahead plan tries to carry out
/// the part of the relaxed plan that serves one goal.
class FfHeuristic final : public LookaheadHeuristic {
 public:
  /// Others on this thread may use the finder between calls. The graph is found when first needed.
  FfHeuristic(std::shared_ptr<StepFinder> finder, FindGraph find_graph)
      : finder_(std::move(finder)),
        generator_(finder_->generator()),
        find_graph_(std::move(find_graph)) {}

  float evaluate(StateView state) override;
  std::span<const Move> preferred_moves() override;
  std::span<const std::uint32_t> facts() const override { return relaxed_->true_nodes(); }
  std::optional<Plan> lookahead_plan(std::size_t part) override;
  std::vector<std::optional<Cost>> regrets(StateView state, std::span<const Move> plan,
                                           std::span<const Move> others) override;
  std::uint64_t work() const override { return work_ + (relaxed_ ? relaxed_->work() : 0); }

 private:
  std::size_t false_goals();
  void pursue(std::span<const Node> goals);

  std::shared_ptr<StepFinder> finder_;
  SuccessorGenerator& generator_;
  FindGraph find_graph_;
  std::shared_ptr<const Graph> graph_;
  std::unique_ptr<RelaxedPlan> relaxed_;
  Rng rng_{0};
  Operators operators_{*finder_};
  Walk walk_{operators_};
  Mender mender_{walk_, rng_, 1};
  std::optional<Pursuer> pursuer_;
  State state_;
  std::vector<Move> preferred_;
  std::uint64_t work_ = 0;
};

}  // namespace crtr::pddl

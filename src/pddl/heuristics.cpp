#include "pddl/heuristics.h"

#include "core/watch.h"
#include "pddl/relaxed/ff_heuristic.h"

namespace crtr::pddl {
namespace {

class RelaxedHeuristic final : public Heuristic {
 public:
  explicit RelaxedHeuristic(Tasks& tasks) : tasks_(tasks) {}

  std::size_t efficient_batch() const override { return 1; }
  bool repeats_lookahead() const override { return true; }

  Goal take_goal(const Problem& problem) override {
    const auto unit = static_cast<float>(usual_cost(tasks_.workspace(problem)->entry->task));
    return {.prepared = std::make_shared<Prepared>(Prepared{tasks_.graph(problem), unit})};
  }
  float to_moves(const Goal& goal, float distance) const override {
    return distance * prepared_in(goal).usual_cost;
  }

  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) {
      if (const auto& graph = prepared_in(*query.goal).graph; graph != graph_) {
        ff_ =
            std::make_unique<FfHeuristic>(tasks_.finder(*query.problem), [this] { return graph_; });
        graph_ = graph;
      }
      const std::size_t size = query.problem->start.size();
      for (std::size_t i = 0; i < query.count(); ++i) {
        check_stop();
        query.distances[i] = ff_->evaluate(query.states.subspan(i * size, size));
      }
    }
  }

 private:
  struct Prepared {
    std::shared_ptr<const Graph> graph;
    float usual_cost = 1;
  };

  static const Prepared& prepared_in(const Goal& goal) {
    return *static_cast<const Prepared*>(goal.prepared.get());
  }

  Tasks& tasks_;
  std::shared_ptr<const Graph> graph_;
  std::unique_ptr<FfHeuristic> ff_;
};

}  // namespace

std::unique_ptr<LookaheadHeuristic> make_ff_heuristic(Tasks& tasks, const Problem& problem) {
  return std::make_unique<FfHeuristic>(tasks.finder(problem), [&] { return tasks.graph(problem); });
}

std::unique_ptr<Heuristic> relaxed_heuristic(Tasks& tasks) {
  return std::make_unique<RelaxedHeuristic>(tasks);
}

}  // namespace crtr::pddl

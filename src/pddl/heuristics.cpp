#include "pddl/heuristics.h"

#include <algorithm>
#include <limits>

#include "core/watch.h"
#include "pddl/relaxed/ff_heuristic.h"

namespace crtr::pddl {
namespace {

std::shared_ptr<SuccessorGenerator> generator_for(Tasks& tasks, const Problem& problem) {
  const std::shared_ptr<Tasks::Workspace>& workspace = tasks.workspace(problem);
  return {workspace, &workspace->generator};
}

double mean_value(const Statement& task, Id function) {
  const Table& values = task.values[function];
  double mean = 0;
  for (std::size_t row = 0; row < values.size(); ++row)
    mean += task.numbers[values[row].back()] / static_cast<double>(values.size());
  return mean;
}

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
        ff_ = std::make_unique<FfHeuristic>(generator_for(tasks_, *query.problem),
                                            [this] { return graph_; });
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

double usual_cost(const Task& task) {
  if (!task.statement.counts_costs) return 1;
  double sum = 0;
  for (const Action& action : task.rules->actions) {
    for (const Charge& charge : action.effects[0].charges) {
      double product = charge.factor;
      for (std::size_t i = 0; i < charge.functions.size(); ++i) {
        const double mean = mean_value(task.statement, charge.functions[i].symbol);
        product *= i + charge.divisors < charge.functions.size() ? mean : 1 / mean;
      }
      sum += product;
    }
  }
  return sum > 0 && sum < std::numeric_limits<float>::max() ? sum / task.rules->actions.size() : 1;
}

std::unique_ptr<LookaheadHeuristic> make_ff_heuristic(Tasks& tasks, const Problem& problem) {
  return std::make_unique<FfHeuristic>(generator_for(tasks, problem),
                                       [&] { return tasks.graph(problem); });
}

std::unique_ptr<Heuristic> relaxed_heuristic(Tasks& tasks) {
  return std::make_unique<RelaxedHeuristic>(tasks);
}

}  // namespace crtr::pddl

#include "domains/pddl/heuristics.h"

#include <algorithm>
#include <cmath>

#include "core/watch.h"
#include "domains/pddl/relaxed/advice.h"

namespace crtr::pddl {
namespace {

std::shared_ptr<Mover> mover_for(Tasks& tasks, const Problem& problem) {
  const std::shared_ptr<Tasks::Workspace>& workspace = tasks.workspace(problem);
  return {workspace, &workspace->mover};
}

/// The mean over the actions, with each function at its mean.
double usual_cost(const Task& task) {
  if (!task.statement.counts_costs) return 1;
  double sum = 0;
  for (const Action& action : task.rules->actions) {
    sum += static_cast<double>(action.effects[0].cost);
    for (const Atom& function : action.effects[0].cost_functions) {
      const Table& values = task.statement.values[function.symbol];
      for (std::size_t row = 0; row < values.size(); ++row)
        sum += values[row].back() / static_cast<double>(values.size());
    }
  }
  return sum > 0 ? sum / task.rules->actions.size() : 1;
}

/// Rates one state at a time, in moves of any cost.
class TaskHeuristic : public Heuristic {
 public:
  explicit TaskHeuristic(Tasks& tasks) : tasks_(tasks) {}

  std::size_t efficient_batch() const override { return 1; }
  float to_moves(const Goal& goal, float distance) const override {
    return distance * goal.embedding[0];
  }
  Goal take_goal(const Problem& problem) override {
    return {.embedding = {static_cast<float>(usual_cost(tasks_.workspace(problem)->entry->task))}};
  }
  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) {
      turn_to(query);
      const std::size_t size = query.problem->start.size();
      for (std::size_t i = 0; i < query.count(); ++i)
        query.distances[i] = rate(query.states.subspan(i * size, size));
    }
  }

 protected:
  Tasks& tasks() const { return tasks_; }

 private:
  virtual void turn_to(const Query& query) = 0;
  virtual float rate(StateView state) = 0;

  Tasks& tasks_;
};

class RelaxedHeuristic final : public TaskHeuristic {
 public:
  using TaskHeuristic::TaskHeuristic;

  bool repeats_adviser() const override { return true; }
  Goal take_goal(const Problem& problem) override {
    Goal goal = TaskHeuristic::take_goal(problem);
    goal.prepared = tasks().graph(problem);
    return goal;
  }

 private:
  void turn_to(const Query& query) override {
    if (query.goal->prepared == graph_) return;
    graph_ = std::static_pointer_cast<const Graph>(query.goal->prepared);
    adviser_ = std::make_unique<RelaxedAdviser>(mover_for(tasks(), *query.problem),
                                                [this] { return graph_; });
  }
  float rate(StateView state) override {
    check_stop();
    return adviser_->look_at(state);
  }

  std::shared_ptr<const Graph> graph_;
  std::unique_ptr<Adviser> adviser_;
};

/// Sums are whole numbers, so that a state's does not depend on the states that came before.
class TermHeuristic final : public TaskHeuristic {
 public:
  TermHeuristic(Tasks& tasks, RateTerm rate) : TaskHeuristic(tasks), rate_(std::move(rate)) {}

 private:
  static constexpr double kUnit = 1 << 16;
  static constexpr double kLargestRating = 1e6;
  static constexpr std::size_t kMostRemembered = 1 << 21;

  void turn_to(const Query& query) override {
    if (remembered_.size() > kMostRemembered) remembered_ = {};
    const std::shared_ptr<Tasks::Entry>& entry = tasks().workspace(*query.problem)->entry;
    if (entry == entry_) return;
    surroundings_ = std::make_unique<Surroundings>(entry->task);
    entry_ = entry;
    values_.assign(surroundings_->objects(), 0);
    sum_ = 0;
    add_up(entry->task.start);
    at_start_ = sum_;
  }

  /// Only differences within a task mean anything, and a float keeps more of them near 0.
  float rate(StateView state) override {
    add_up(state);
    return static_cast<float>(static_cast<double>(sum_ - at_start_) / kUnit);
  }

  void add_up(StateView state) {
    const Unwatched to_the_end;
    const Surroundings::Difference& difference = surroundings_->go_to(state);
    for (const Object object : difference.objects) {
      sum_ -= values_[object];
      sum_ += values_[object] = value_of(surroundings_->key_of(object),
                                         [&] { return surroundings_->cells_of_object(object); });
    }
    for (const auto& label : difference.labels) {
      sum_ += label.second *
              value_of(label.first, [&] { return Surroundings::cells_of_label(label.first); });
    }
  }

  std::int64_t value_of(std::uint64_t key, const auto& cells_of) {
    if (const std::int64_t* known = remembered_.find(key)) return *known;
    const double rating = std::clamp<double>(rate_(cells_of()), -kLargestRating, kLargestRating);
    return remembered_.insert(key, std::llround(rating * kUnit)).first;
  }

  RateTerm rate_;
  KeyTable<std::int64_t> remembered_;
  std::shared_ptr<Tasks::Entry> entry_;
  std::unique_ptr<Surroundings> surroundings_;
  std::vector<std::int64_t> values_;  ///< By object.
  std::int64_t sum_ = 0, at_start_ = 0;
};

}  // namespace

std::unique_ptr<Adviser> make_adviser(Tasks& tasks, const Problem& problem) {
  return std::make_unique<RelaxedAdviser>(mover_for(tasks, problem),
                                          [&] { return tasks.graph(problem); });
}

std::unique_ptr<Heuristic> relaxed_heuristic(Tasks& tasks) {
  return std::make_unique<RelaxedHeuristic>(tasks);
}

std::unique_ptr<Heuristic> term_heuristic(Tasks& tasks, RateTerm rate) {
  return std::make_unique<TermHeuristic>(tasks, std::move(rate));
}

}  // namespace crtr::pddl

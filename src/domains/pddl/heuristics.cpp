#include "domains/pddl/heuristics.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/watch.h"
#include "domains/pddl/relaxed/advice.h"

namespace crtr::pddl {
namespace {

std::shared_ptr<Mover> mover_for(Tasks& tasks, const Problem& problem) {
  const std::shared_ptr<Tasks::Workspace>& workspace = tasks.workspace(problem);
  return {workspace, &workspace->mover};
}

double mean_value(const Statement& task, Id function) {
  const Table& values = task.values[function];
  double mean = 0;
  for (std::size_t row = 0; row < values.size(); ++row)
    mean += task.numbers[values[row].back()] / static_cast<double>(values.size());
  return mean;
}

/// The mean over the actions, with each function at its mean.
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
    adviser_ = std::make_unique<RelaxedAdviser>(mover_for(tasks(), *query.problem),
                                                [this] { return graph_; });
    graph_ = std::static_pointer_cast<const Graph>(query.goal->prepared);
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

  /// A sum says only how a state compares with the start, and falls below 0 on the way. With costs,
  /// A* rates a goal as 0 and takes it in its turn, so every other state must be rated above that.
  float to_moves(const Goal& goal, float distance) const override {
    if (goal.own_distance < 0) distance = std::max(distance - goal.own_distance, 0.F);
    return TaskHeuristic::to_moves(goal, distance);
  }
  Goal take_goal(const Problem& problem) override {
    Goal goal = TaskHeuristic::take_goal(problem);
    const Task& task = tasks().workspace(problem)->entry->task;
    const std::size_t parts = 1 + task.vocabulary().objects.size() + task.goal.tests.size();
    if (task.rules->has_costs) goal.own_distance = -kDeepestFall * static_cast<float>(parts);
    return goal;
  }

 private:
  /// Of a sum, for each object and each part of the goal.
  static constexpr float kDeepestFall = 64;
  static constexpr double kUnit = 1 << 16;
  static constexpr double kLargestRating = 1e6;
  static constexpr std::size_t kMostRemembered = 1 << 21;

  void turn_to(const Query& query) override {
    if (remembered_.size() > kMostRemembered) remembered_ = {};
    const std::shared_ptr<Tasks::Entry>& entry = tasks().workspace(*query.problem)->entry;
    if (entry == entry_ && is_whole_) return;
    is_whole_ = false;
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
    is_whole_ = false;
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
    is_whole_ = true;
  }

  std::int64_t value_of(std::uint64_t key, const auto& cells_of) {
    if (const std::int64_t* known = remembered_.find(key)) return *known;
    check_stop();
    const double rating = std::clamp<double>(rate_(cells_of()), -kLargestRating, kLargestRating);
    return remembered_.insert(key, std::llround(rating * kUnit)).first;
  }

  RateTerm rate_;
  KeyTable<std::int64_t> remembered_;
  std::shared_ptr<Tasks::Entry> entry_;
  std::unique_ptr<Surroundings> surroundings_;
  std::vector<std::int64_t> values_;  ///< By object.
  std::int64_t sum_ = 0, at_start_ = 0;
  bool is_whole_ = false;  ///< Not after a sum was stopped halfway.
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

#pragma once

#include <map>
#include <optional>

#include "crtr/model.h"
#include "crtr/search.h"

namespace crtr {

/// What a caller may change. Whatever is empty is the model's, or with `search` that algorithm's.
struct SolverChoices {
  std::optional<Algorithm> search;
  std::optional<GreedyRule> greedy_rule;
  std::optional<std::int64_t> budget, shorten;
  std::optional<int> top_k, width;
  std::optional<double> weight, seconds, memory_mb;
  std::optional<Precision> precision;
  Device device = Device::cpu;
  int gpu = 0;
  int threads = 0;  ///< 0 for all cores.
  /// Asked many times a second, on the thread that called `solve`.
  std::function<bool()> should_stop;
  /// The state to reach in place of the usual goal. An Error from it makes the instance invalid.
  std::function<State(const Problem&)> goal;
  /// What the user called the model, if they chose one. Errors cite it, and it is opened even for
  /// an instance that is solved already, so that a wrong one is noticed.
  std::string model_name;
  bool improve = false;
  int detours = 0;
  /// Hears a few times a second, from any one thread at a time, how a long search stands. The
  /// result is `solved` once a plan is in hand.
  std::function<void(std::size_t instance, const Result& so_far)> on_progress;
  /// Whether the searches that a stop cuts short still get results, with any plan that they had in
  /// hand. Under `improve` they always do.
  bool reports_stopped = false;
  std::optional<double> retention;
  double noise = 0;
  std::uint64_t seed = 0;
  /// Hears of each plan that is an instance's cheapest so far, from any one thread at a time.
  /// Unlike `on_progress`, it may call the domain.
  std::function<void(std::size_t instance, const Result& so_far)> on_plan;

  /// These choices on top of a model's own settings. Throws Error for a value out of range.
  SearchSettings settings_over(const SearchSettings& stored) const;
  Precision precision_over(Precision stored) const;
};

/// Turns a model and a caller's choices into plans. The domain must outlive it.
class Solver {
 public:
  using OpenModel = std::function<Model(const Problem& example)>;
  /// Is given the solver's domain, or that domain with another goal.
  using MakeHeuristics = std::function<HeuristicFactory(const Domain&)>;
  using OnResult = std::function<void(std::size_t, const Result&)>;

  /// `open` is called when an instance first needs the model. Unless the user named the model, or
  /// boards can be padded, it is called again whenever their size changes.
  Solver(const Domain& domain, OpenModel open, SolverChoices choices = {});
  Solver(const Domain& domain, Model model, SolverChoices choices = {});
  Solver(const Domain& domain, MakeHeuristics make, SolverChoices choices = {});
  Solver(const Domain& domain, HeuristicFactory heuristic, SolverChoices choices = {});

  /// Calls `on_result` for each instance, in order, and returns false if it was stopped. Invalid,
  /// unsolvable and solved instances are answered with no model, even if it then fails to open.
  bool solve(std::span<const Instance> instances, const OnResult& on_result);
  std::vector<Result> solve(std::span<const Instance> instances);

  /// The result of an instance that is invalid, unsolvable or solved already.
  std::optional<Result> answer_at_once(const Instance& instance) const;
  /// Whether `solve` opens the model for an instance with this `answer_at_once`.
  bool opens_model_for(const std::optional<Result>& answer) const;
  /// Opens the model for such a problem, unless that is done. Throws Error, each time, if it cannot
  /// be used.
  void open(const Problem& example);

  /// Null until it is opened, and for a heuristic. Opening it also settles the two below.
  const Model* model() const { return model_ ? &*model_ : nullptr; }
  const SearchSettings& settings() const { return settings_; }
  Precision precision() const { return precision_; }
  const SolverChoices& choices() const { return choices_; }

 private:
  struct Task;

  Task task_for(const Instance& instance) const;
  void search(std::span<const Task> tasks, const OnResult& on_result) const;
  HeuristicFactory heuristics_for(const Domain& domain) const;

  const Domain& domain_;
  std::shared_ptr<const Domain> searched_;  ///< The domain with the model's moves.
  SolverChoices choices_;
  OpenModel open_;
  MakeHeuristics make_;
  std::optional<Model> model_;
  bool opens_each_size_ = false;
  std::pair<int, int> opened_size_;
  std::exception_ptr failure_;
  SearchSettings settings_;
  Precision precision_ = Precision::fp32;
  HeuristicFactory heuristic_;
};

/// The figures of `eval`, summed a result at a time so that none need be kept.
class Figures {
 public:
  /// `budget` is the searches'.
  explicit Figures(std::int64_t budget, std::span<const Result> results = {});

  void add(const Result& result);

  std::size_t instances() const { return instances_; }
  double solved_share() const { return share(plans_); }
  /// The share solved within 10, 20, 50, 100, ... nodes and the paper's budgets, up to the
  /// searches'.
  std::map<std::int64_t, double> solved() const;
  /// These two are of the plans found, if there are any.
  std::optional<double> mean_length() const;
  std::optional<double> mean_cost() const;
  double mean_nodes() const { return share(nodes_); }
  double mean_evaluated() const { return share(evaluated_); }
  std::int64_t most_nodes() const { return most_nodes_; }

 private:
  double share(double sum) const;

  std::size_t instances_ = 0;
  double plans_ = 0, moves_ = 0, cost_ = 0, nodes_ = 0, evaluated_ = 0;
  std::int64_t most_nodes_ = 0;
  std::map<std::int64_t, double> solved_within_;
};

}  // namespace crtr

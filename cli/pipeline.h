#pragma once

#include <exception>
#include <functional>

#include "console.h"
#include "inputs.h"

namespace crtr::cli {

/// Solves instances a thousand or so at a time, so that memory does not grow with their number. The
/// leader reads them, deals them out to all ranks in turn, and reports the results in order.
class Pipeline {
 public:
  struct Job {
    const Domain& domain;
    const SolverOptions& options;
    /// As `find_model`. Called once, when an instance first needs it.
    std::function<std::optional<Model>()> find_model;
    /// Whether every valid instance needs the model, even one that takes no search.
    bool always_opens_model = false;
    std::function<void(const Instance&, const Result&)> on_result;
  };

  explicit Pipeline(Job job) : job_(std::move(job)) {}

  /// Only the leader calls `produce` and `on_result`. If either `produce` or the model fails, the
  /// results that can be had are reported first. Throws Stopped if a SignalCatcher has caught one.
  void run(const std::function<void(const OnInstance&)>& produce);

  /// Empty if no instance needed a model.
  const std::optional<Solver>& solver() const { return solver_; }
  /// Spent searching.
  double seconds() const { return seconds_; }

 private:
  struct Entry {
    Instance instance;
    std::optional<Result> result;
    int rank = -1;  ///< That searches for the result, if any does.
  };

  void solve_chunk(std::vector<Entry> chunk);
  void open_model(const Problem& example);
  std::vector<Problem> deal(std::vector<Entry>& chunk) const;
  /// Reports from `next` on, up to the first result that has not come.
  void report(std::vector<Entry>& chunk, std::size_t& next);
  void search(std::span<const Problem> problems,
              const std::function<void(std::size_t, const Result&)>& on_result) const;
  void follow();

  Job job_;
  std::optional<Solver> solver_;
  Problem example_;
  std::exception_ptr model_failure_;
  ProgressBar bar_;
  std::size_t taken_ = 0;
  std::size_t reported_ = 0;
  double seconds_ = 0;
};

}  // namespace crtr::cli

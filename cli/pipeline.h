#pragma once

#include <exception>
#include <functional>

#include "commands.h"
#include "crtr/solver.h"
#include "status_line.h"

namespace crtr::cli {

/// Throws Error for bad usage, which is reported even if nothing needs a search.
SolverChoices solver_choices(const SolverOptions& options, const StatusLine& status);

/// Solves instances a thousand or so at a time, so that memory does not grow with their number. The
/// leader reads them, deals them out to all ranks in turn, and reports the results in order.
class Pipeline {
 public:
  struct Job {
    Solver& solver;
    StatusLine& status;
    /// Whether every valid instance needs the model, even one that takes no search.
    bool always_opens_model = false;
    std::function<void(const Instance&, const Result&)> on_result;
  };

  explicit Pipeline(Job job) : job_(std::move(job)) {}

  /// Only the leader calls `produce` and `on_result`. If either `produce` or the model fails, the
  /// results that can be had are reported first. Returns false if a signal stopped it.
  bool run(const std::function<void(const OnInstance&)>& produce);

  /// For `produce` to call before it waits: reports the results of all that it has added.
  void catch_up();

  /// Of those that this rank is searching, by the index that the solver gives. Null on the others
  /// than the leader.
  const Instance* searched(std::size_t index) const {
    return index < searched_.size() ? &searched_[index] : nullptr;
  }
  /// Spent searching.
  double seconds() const { return seconds_; }

 private:
  struct Entry {
    Instance instance;
    std::optional<Result> result;
    int rank = -1;  ///< That searches for the result, if any does.
  };

  void lead(const std::function<void(const OnInstance&)>& produce);
  bool has_enough_waiting() const;
  void solve_waiting();
  void solve_chunk(std::vector<Entry> chunk);
  void open_model(const Problem& example);
  std::vector<Instance> deal(std::vector<Entry>& chunk) const;
  /// Reports from `next` on, up to the first result that has not come.
  void report(std::vector<Entry>& chunk, std::size_t& next);
  void follow();

  Job job_;
  std::vector<Entry> waiting_;
  std::vector<Instance> searched_;
  std::size_t waiting_bytes_ = 0;
  std::optional<Problem> example_;
  std::exception_ptr model_failure_;
  std::size_t taken_ = 0;
  double seconds_ = 0;
};

}  // namespace crtr::cli

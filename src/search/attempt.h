#pragma once

#include <optional>

#include "core/memory_meter.h"
#include "core/stopwatch.h"
#include "crtr/search.h"

namespace crtr {

// The reasons for which a limit ends the work on an instance.
constexpr std::string_view kOutOfTime = "the time is up";
constexpr std::string_view kOutOfMemory = "the memory cap is reached";
constexpr std::string_view kOutOfNodes = "the node budget is spent";
constexpr std::string_view kAllSearched = "no reachable state is a goal";
constexpr std::string_view kWasStopped = "it was stopped";
constexpr std::string_view kNotCarriedOut =
    "the plans that were found miss a deadline, overrun an action, or give the metric no value";

/// Has the heuristic score some states, with help from any thread that is idle.
using Score = std::function<void(const Query&)>;

/// What the plans of a search are for, where that is not the very problem that it searches.
struct Target {
  std::shared_ptr<const Rules> rules;
  const Problem* problem = nullptr;
  /// May visit `room` states to make the target's plan cheaper. With none it is quick.
  std::function<Plan(const Plan& searched, std::optional<std::int64_t> room)> translate;
  /// Whether the search counts other moves than the target does, so that its proofs say nothing.
  bool has_other_moves = false;
};

/// The threads that one search may use.
struct Crew {
  int threads = 1;
  HeuristicFactory make_heuristic;  ///< For those after the first.
};

/// The work on one instance: its limits of time and memory, and the best plan so far, which has
/// always been replayed through the rules.
class Attempt {
 public:
  /// As in SolverChoices. Either may be empty.
  struct Listeners {
    std::function<void(const Result&)> on_progress, on_plan;
  };

  Attempt(const Rules& rules, const Guidance& guidance, const Problem& problem,
          const SearchSettings& settings, MemoryMeter& memory, std::optional<Target> target,
          Listeners listeners, const Crew& crew);

  const Rules& rules() const { return rules_; }
  const Guidance& guidance() const { return guidance_; }
  const Problem& problem() const { return problem_; }
  const SearchSettings& settings() const { return settings_; }
  const Crew& crew() const { return crew_; }
  bool has_other_moves() const { return target_ && target_->has_other_moves; }

  /// Cuts `work` short at a limit.
  void run(const std::function<void()>& work);
  /// For time that was spent before the attempt began.
  void charge(double seconds) { charged_ += seconds; }
  double seconds() const { return charged_ + clock_.seconds(); }
  /// Leaves time to write the plan out. Without a limit it is infinite.
  double seconds_left() const;

  /// Of the problem that is searched.
  bool has_plan() const { return has_plan_; }
  const Plan& plan() const { return plan_; }
  /// Under a metric, the plan's loss.
  Cost cost() const { return cost_; }
  bool is_free() const { return has_plan_ && cost_ == 0 && !result_.appraisal; }
  /// Keeps a plan if it is the cheapest so far. It may be called after a stop.
  void offer(Plan plan) { take(std::move(plan), false); }
  /// For a search that has proved that no plan is cheaper.
  void call_optimal();
  /// Shortens the best plan among `room` more states.
  void shorten(std::int64_t room);
  /// Turns the best plan into the target's, if there is a target.
  void translate(std::optional<std::int64_t> room);

  /// Takes over what a search has counted and found, or why it found nothing.
  void add(Result search);
  /// Of the search under way, for reports of progress.
  void note_nodes(std::int64_t nodes) { nodes_under_way_ = nodes; }
  /// Says how it ended, which counts only if it has no plan.
  void end(Status status, std::string_view reason);
  /// Where a search has found that there is no plan: gives the rules' own reason, or takes that
  /// back if their moves leave some plans out.
  void explain_or_doubt();
  Status status() const { return has_plan_ ? Status::solved : result_.status; }

  Result result();

 private:
  bool is_at_a_limit();
  Result so_far() const;
  void take(Plan plan, bool if_as_cheap);

  const Rules& rules_;
  const Guidance& guidance_;
  const Problem& problem_;
  const SearchSettings& settings_;
  MemoryMeter::Share memory_;
  std::optional<Target> target_;
  Listeners listeners_;
  const Crew& crew_;

  Stopwatch clock_, since_report_, since_weighing_;
  double charged_ = 0;
  double replay_seconds_ = 0;
  std::int64_t nodes_under_way_ = 0;
  std::string_view limit_;

  bool has_plan_ = false;
  bool is_translated_ = false;
  Plan plan_;
  Cost cost_ = 0;
  Result result_;  ///< Its plan is the target's.
};

}  // namespace crtr

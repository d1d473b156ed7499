#pragma once

#include "search/best_plan.h"
#include "search/lazy/lane.h"

namespace crtr {

/// Races a lane that follows the heuristic against one that follows the domain's adviser, so that a
/// poor model costs only a share of the time. When one has a plan, the other may go on for a while
/// to beat it. Plans are shortened.
class LazySearch {
 public:
  LazySearch(const Domain& domain, const Problem& problem, const SearchSettings& settings,
             Heuristic& heuristic)
      : domain_(domain), problem_(problem), settings_(settings), heuristic_(heuristic) {}

  /// Throws Error if the heuristic cannot rate the problem.
  void run();
  /// The best so far. It holds even after `run` was stopped.
  Result result() const;

 private:
  Lane* next_lane() const;
  std::optional<std::string_view> limit_reached() const;
  void retire(const Lane& lane);
  void take_plan_of(const Lane& lane, NodeId goal);
  void take(Plan plan) { keep_if_cheaper(domain_, problem_, std::move(plan), best_); }
  void note_detours(const Lane& lane, NodeId goal);
  void shorten_best();

  const Domain& domain_;
  const Problem& problem_;
  const SearchSettings& settings_;
  Heuristic& heuristic_;
  std::unique_ptr<Adviser> adviser_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  const Lane* descending_ = nullptr;
  std::optional<std::uint64_t> work_to_plan_;
  Result best_{.reason = "the time is up"};  ///< With the counts of the lanes that have ended.
};

}  // namespace crtr

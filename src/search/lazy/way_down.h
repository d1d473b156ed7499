#pragma once

#include <optional>
#include <queue>

#include "search/lazy/patched_tree.h"
#include "search/lazy/rater.h"

namespace crtr {

/// Looks round one state for a way to one that is rated lower, the cheapest ways first. It goes on
/// only from states in which something is true that no cheaper way made true (after Lipovetzky and
/// Geffner, 2012), so it crosses a map without trying every order of the same moves. Of the ways
/// that it has met by then, it takes the one that falls most for its cost.
class WayDown {
 public:
  struct Way {
    Plan moves;
    float fall = 0;
    Cost cost = 0;
    float rating = 0;  ///< Of its end.
  };

  /// All must outlive it. Each move costs `charge` more, so that free ones count. It looks past a
  /// way that falls by less than `wanted_fall`.
  WayDown(const Rules& rules, const Problem& problem, Rater& rater, Cost charge, float wanted_fall)
      : rules_(rules),
        problem_(problem),
        rater_(rater),
        charge_(charge),
        wanted_fall_(wanted_fall) {}

  void begin(StateView state, float rating);
  /// A child of that state, where the scout stands.
  void add_child(std::size_t place, float rating) { note({0, place, rating}); }

  bool has_way() const { return best_.has_value(); }
  /// Whether `step` can find nothing cheaper than the cheapest way so far that falls enough.
  bool is_done() const;
  /// Goes on from one more state.
  void step();
  Way way() const;
  std::size_t bytes() const;

 private:
  struct Child {
    NodeId parent;
    std::size_t place;
    float rating;
  };
  struct Entry {
    Cost cost;
    float rating;
    NodeId parent;
    Move move;

    auto operator<=>(const Entry&) const = default;
  };

  void note(const Child& child);
  bool is_novel(std::size_t place, Cost cost);
  void open_the_first();

  const Rules& rules_;
  const Problem& problem_;
  Rater& rater_;
  Cost charge_;
  float wanted_fall_;

  State root_, child_;
  float rating_ = 0;
  std::vector<std::pair<Entry, std::size_t>> first_;  ///< The root's children, and their places.
  std::optional<PatchedTree> tree_;                   ///< Most ways are one move, and need none.
  std::vector<Cost> costs_;                           ///< By node.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
  KeyTable<std::uint32_t> facts_;  ///< Their places in `fact_costs_`.
  std::vector<Cost> fact_costs_;
  std::optional<Entry> best_;
  Cost cheapest_way_ = 0, cheapest_move_ = 0, cheapest_first_ = 0;
  std::vector<std::uint32_t> places_;
};

}  // namespace crtr

#pragma once

#include "core/state_store.h"
#include "search/anytime/brancher.h"
#include "search/frontier/ranking.h"

namespace crtr {

struct PassSettings {
  std::size_t width = 1;
  Cost limit = kNoPlan;  ///< Plans must cost less.
  double weight = 1;     ///< Of a unit of cost, beside a move's surprise.
  double retention = 1;  ///< The share of a surprise that the next move keeps.
  Cost unit = 0;         ///< With 0 it is measured on the way.
  double noise = 0;
  std::uint64_t seed = 0;
  /// A plain pass may go far beyond this, until it meets a state for the second time.
  std::size_t most_moves = SIZE_MAX;
  std::int64_t most_nodes = INT64_MAX;
  StateView start;  ///< In place of the expander's.
  /// Is given the depth when a layer's moves have been ranked.
  std::function<void(std::size_t)> on_layer;
};

struct Work {
  std::int64_t nodes = 0, expanded = 0, evaluated = 0;
  std::int64_t setting_up = 0;  ///< As many moves as could have been rated meanwhile, roughly.

  std::int64_t effort() const { return evaluated + setting_up; }
};

struct Pass {
  std::optional<PricedPlan> found;
  Cost floor = kNoPlan;  ///< No plan costs less than the least of this, the limit and that found.
  Cost unit = 0;
  bool too_long = false;  ///< Whether it ended at `most_moves`.
  std::size_t bytes = 0;
};

/// A beam search that keeps its memory from pass to pass. It ranks a state by the surprise of the
/// moves that led to it, plus a weight times its cost so far and its estimate.
class Beam {
 public:
  /// `policy` may be null, and then no move is a surprise.
  explicit Beam(Heuristic* policy);

  Pass search(Brancher& brancher, const PassSettings& settings);

  /// Of a pass that was stopped.
  const std::optional<PricedPlan>& found() const { return pass_.found; }

  struct Ranked {
    State state, child;
    Move move;
    Cost cost;
  };
  /// These two are for `on_layer`.
  std::size_t ranked() const { return order_.size(); }
  Ranked at_rank(const Expander& expander, std::size_t rank) const;

  Work work;  ///< Of all passes, including one that was stopped.

 private:
  struct Step {
    std::uint32_t before = 0;
    Move move = 0;
  };
  struct Node {
    Cost cost = 0;
    Cost least = 0;  ///< The highest bound on the way here.
    float surprise = 0;
    std::uint32_t step = 0;
  };
  struct Candidate {
    Cost cost, least;
    float surprise;
    std::uint32_t parent;
    Move move;
  };

  void gather(Brancher& brancher);
  void take_branches(std::size_t first_node);
  void measure_unit();
  void reach_goal(const Node& parent, Move move, Cost cost);
  void rank();
  void make_child(const Expander& expander, std::uint32_t index,
                  std::span<std::uint8_t> child) const;
  void select(const Expander& expander);
  void admit(const Expander& expander, std::uint32_t index);
  bool was_reached(StateView state, Cost cost);

  Heuristic* policy_;
  PassSettings settings_;
  Pass pass_;
  Rng rng_{0};
  std::size_t state_size_ = 0, key_bytes_ = 0;
  Cost row_unit_ = 1;
  double gap_sum_ = 0, gap_count_ = 0;

  std::vector<Step> steps_;
  std::vector<Node> nodes_, next_nodes_;
  std::vector<std::uint8_t> states_, next_states_, children_;
  Branches branches_;
  std::vector<float> surprises_, distances_;
  std::vector<Candidate> candidates_;
  std::vector<Cost> estimates_;
  std::vector<Rank> order_;
  /// The next layer's states by their keys: the last for each slot, and for each the one before.
  std::vector<std::uint32_t> slots_, alike_;
  std::optional<StateStore> reached_;
  std::vector<Cost> reached_costs_;
  std::size_t reached_before_ = 0;  ///< How many of those are of earlier layers.
  bool has_gone_round_ = false;
};

}  // namespace crtr

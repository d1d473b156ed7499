#pragma once

#include <memory>
#include <string_view>

#include "crtr/expander.h"
#include "crtr/explorer.h"
#include "crtr/heuristic.h"
#include "crtr/permutations.h"

namespace crtr {

class Domain;
class Reviser;
class Scout;

/// A heuristic that needs no learning and also proposes moves, as FF's does, for the lazy search of
/// one problem. It stays on the thread that made it. All but `evaluate` and `regrets` are about the
/// last state that was evaluated.
class LookaheadHeuristic {
 public:
  virtual ~LookaheadHeuristic() = default;

  /// Estimates the moves left. Infinity is a proof that there is no plan from `state`.
  virtual float evaluate(StateView state) = 0;
  virtual std::span<const Move> preferred_moves() = 0;
  /// Numbers for what is true, which tell whether a state is novel.
  virtual std::span<const std::uint32_t> facts() const = 0;
  /// Legal moves towards one part of the goal, counted from the most promising. There may be
  /// none. Past the last part it gives nothing.
  virtual std::optional<Plan> lookahead_plan(std::size_t part) = 0;
  /// `plan` leads from `state` to a goal. For each of the `others` moves: how much dearer the plan
  /// becomes if that goes first, or nothing if it then fails.
  virtual std::vector<std::optional<Cost>> regrets(StateView state, std::span<const Move> plan,
                                                   std::span<const Move> others) = 0;
  /// About the nanoseconds that it has spent. They are counted and not timed, so a search repeats.
  virtual std::uint64_t work() const = 0;
};

/// Help for a search that needs no learning. All of it is optional.
class Guidance {
 public:
  virtual ~Guidance() = default;

  /// What guides a search with learning off. The default rates all states alike.
  virtual std::unique_ptr<Heuristic> plain_heuristic() const;
  virtual std::unique_ptr<LookaheadHeuristic> lookahead_heuristic(
      const Problem& /*problem*/) const {
    return nullptr;
  }
  /// For the lazy search: a quicker look at a state's moves than `expand` gives. These two are in
  /// headers of their own names. The problem and the domain must outlive them.
  virtual std::unique_ptr<Scout> scout(const Problem& problem) const = 0;
  /// Makes a plan cheaper by changing it, where searching again would take too long.
  virtual std::unique_ptr<Reviser> reviser(const Problem& problem, std::uint64_t seed) const;

  /// For the search from both ends, which is a best-first one unless the domain has this.
  virtual std::unique_ptr<Explorer> explorer(const Problem& /*problem*/,
                                             const Explorer::Rate& /*rate*/) const {
    return nullptr;
  }
  virtual bool has_explorer() const { return false; }

  /// For the search by stages, which works out a method from them.
  virtual std::optional<Permutations> permutations(const Problem& /*problem*/) const {
    return std::nullopt;
  }

  /// For the anytime search. The problem and the domain must outlive it.
  virtual std::unique_ptr<Expander> expander(const Problem& /*problem*/) const { return nullptr; }
  /// Holds all but about `size` moves of a plan fixed. With the plan's own size, the part is the
  /// whole problem seen another way, such as backwards. Without parts of a domain's own, the search
  /// takes stretches of the plan.
  virtual std::optional<Part> part(const Problem& /*problem*/, const Plan& /*plan*/,
                                   std::size_t /*size*/, Rng& /*rng*/) const {
    return std::nullopt;
  }

  /// For a model that was trained on `spec` with larger moves, such as pushes in place of steps:
  /// the domain that has those. It takes the same problems.
  virtual std::shared_ptr<const Domain> with_moves_of(std::string_view /*spec*/) const {
    return nullptr;
  }
  /// On such a domain, the plan in the small moves. `budget` is the shortener's, and with
  /// none the moves are those that `format_plan` writes.
  virtual Plan spell_out(const Problem& /*problem*/, Plan plan, std::int64_t /*budget*/) const {
    return plan;
  }
};

}  // namespace crtr

#pragma once

#include <functional>
#include <limits>
#include <memory>

#include "crtr/observations.h"
#include "crtr/rng.h"
#include "crtr/rules.h"

// What the anytime search asks of a domain. A Domain has defaults for all of it, made from its
// `expand`, `move_cost`, `bound` and `features`. Its own can be many times faster.
namespace crtr {

constexpr Cost kNoPlan = std::numeric_limits<Cost>::infinity();

/// A move, and what is known of the state that it leads to.
struct Branch {
  Cost cost = 0;
  Cost bound = 0;     ///< Never exceeds the cost that is left after it, and may be `kNoPlan`.
  Cost estimate = 0;  ///< Of that cost. It ranks states, so only its differences matter.
  Move move = 0;
  bool reaches_goal = false;
};

/// The branches of several states, state after state. The caller owns it.
struct Branches {
  std::vector<Branch> all;
  /// Its `ends` say where each state's branches end. Its `values` have a row for each branch,
  /// unless the layout has no columns, which means that no features are wanted.
  Observations rows;
  /// For each state, the least cost of a plan by a legal move that is not listed.
  std::vector<Cost> unlisted;
  /// A state for each branch, from an expander that has to make them all anyway.
  std::vector<std::uint8_t> children;

  /// Returns the row to fill with the move's features, which is empty if none are wanted.
  std::span<float> add(const Branch& branch) {
    all.push_back(branch);
    const std::size_t cols = rows.layout.cols;
    if (cols == 0) return {};
    rows.values.resize(rows.values.size() + cols);
    return std::span(rows.values).last(cols).first(cols - Layout::kCostColumns);
  }
  void end_state(Cost least_unlisted = kNoPlan) {
    rows.ends.push_back(static_cast<std::uint32_t>(all.size()));
    unlisted.push_back(least_unlisted);
  }
  std::size_t first_of(std::size_t state) const { return state == 0 ? 0 : rows.ends[state - 1]; }
  void clear() {
    all.clear();
    rows.values.clear();
    rows.ends.clear();
    unlisted.clear();
    children.clear();
  }
};

/// Expands the states of one problem, many at a time. Threads share it. Unless it fills
/// `Branches::children`, its states may have a form of their own.
class Expander {
 public:
  virtual ~Expander() = default;

  virtual State start() const = 0;
  /// `states` lie back to back, and none is a goal.
  virtual void expand(StateView states, Branches& out) const = 0;
  /// Only for an expander that leaves `Branches::children` empty.
  virtual void make_child(StateView /*state*/, Move /*move*/,
                          std::span<std::uint8_t> /*child*/) const {}

  /// States that agree in so many first bytes are put to `dominates`.
  virtual std::size_t key_bytes() const = 0;
  /// Whether `state`, reached at no more cost than `other`, leads to a plan as cheap as any of
  /// the other's.
  virtual bool dominates(StateView /*state*/, StateView /*other*/) const { return true; }
  /// Whether one state can be reached by different numbers of moves.
  virtual bool revisits() const { return true; }
  /// A difference in cost that is usual between two moves. With 0 the search measures it.
  virtual Cost unit() const { return 0; }
};

struct PricedPlan {
  Plan plan;
  Cost cost = 0;
};

/// A smaller problem of the same domain, which is left when most of a plan is held fixed.
struct Part {
  Problem problem;
  Cost cost = 0;  ///< Of the way that the plan takes through it.
  /// Puts a plan for the part into one for the whole, which may have changed elsewhere since.
  /// Gives nothing if the two no longer fit.
  std::function<std::optional<PricedPlan>(const Plan& whole, const Plan& own)> splice;
};

}  // namespace crtr

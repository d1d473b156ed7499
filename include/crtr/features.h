#pragma once

#include <memory>

#include "crtr/observations.h"
#include "crtr/rules.h"

namespace crtr {

/// Follows one problem from state to state, and says how its terms change. It stays on the thread
/// that made it.
class TermTracker {
 public:
  struct Change {
    std::uint64_t key = 0;
    /// How many more of this term there are, or fewer. It is rounded to sixteenths.
    double count = 0;
  };

  virtual ~TermTracker() = default;

  /// Since the last state. At first there are no terms, so the first call gives them all.
  virtual std::span<const Change> go_to(StateView state) = 0;
  /// Of one of those changes, by its place, if it adds a term.
  virtual std::vector<Cell> cells_of(std::size_t change) const = 0;
};

/// What a network reads of a state, as the layout says: a grid of cells, any number of terms, or a
/// row of real numbers for each move.
class Features {
 public:
  virtual ~Features() = default;

  virtual Layout layout(const Problem& problem) const = 0;

  virtual void encode(const Problem& problem, StateView state, std::span<Cell> cells) const;
  /// Where the goal is only a test, the default is a fixed pattern of cells, whose place among the
  /// states a model learns like any other's.
  virtual void encode_goal(const Problem& problem, std::span<Cell> cells) const;
  /// The cell that can surround a board without changing the problem, if there is one.
  virtual std::optional<Cell> padding() const { return std::nullopt; }
  /// The kinds of cell that move, on which the window encoder centres its windows.
  virtual std::vector<Cell> anchors() const { return {}; }

  /// Adds the terms of one state. The goal has none.
  virtual void list_terms(const Problem& problem, StateView state, Terms& terms) const;
  /// The default lists all the terms of each state. One's own can make a move cost only what it
  /// changed.
  virtual std::unique_ptr<TermTracker> track_terms(const Problem& problem) const;

  /// Whether the layout is `Layout::moves`. The search is then an anytime one.
  virtual bool has_features() const { return false; }
  /// Describes a legal move by finite numbers, in any units.
  virtual void features(const Problem& problem, StateView state, Move move,
                        std::span<float> row) const;
};

/// Adds what a network sees of a state, or of the goal, in the form that `out`'s layout asks for.
void observe(const Features& features, const Problem& problem, StateView state, Observations& out);
void observe_goal(const Features& features, const Problem& problem, Observations& out);

}  // namespace crtr

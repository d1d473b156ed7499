#pragma once

#include "train/teaching/knowledge.h"

namespace crtr {

/// The ways to an instance that is easier than the user's.
enum class Practice : std::uint8_t {
  near_goal,   ///< A walk out from a goal, by moves that can be undone.
  near_plan,   ///< A few random moves off a plan.
  near_end,    ///< A little before the end of a random play of an instance.
  simplified,  ///< The domain's own way.
  generated,   ///< One of the domain's own problems.
};
constexpr std::size_t kPracticeKinds = 5;

struct Exercise {
  Problem problem;
  /// If it lies on the way from one of the instances: which, and the moves that lead here.
  std::optional<std::size_t> instance;
  Plan way_here;
  /// If it strayed from a plan: the rest of that plan, which a dead end here is a rival to.
  std::optional<Demonstration> strayed_from;
};

/// Up to `length` random moves from the problem's start, which it moves along. It ends at a goal or
/// where no move is left, and avoids stepping straight back.
Plan wander(const Domain& domain, Problem& problem, int length, Rng& rng);

/// Makes exercises from the instances and from what is known about them.
struct Coach {
  const Domain& domain;
  std::span<const Instance> instances;
  std::span<const std::size_t> usable;  ///< The instances that are valid, and may have a plan.
  std::span<const std::size_t> taught;  ///< Those of them that are not held out.
  std::span<const std::size_t> to_simplify;
  const Knowledge& known;

  /// Nothing if the domain, or what is known so far, allows none of this kind.
  std::optional<Exercise> make(Practice kind, double level, Rng& rng) const;
};

}  // namespace crtr

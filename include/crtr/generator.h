#pragma once

#include "crtr/error.h"
#include "crtr/rng.h"
#include "crtr/rules.h"

namespace crtr {

/// A problem and moves that solve it.
struct Demonstration {
  Problem problem;
  Plan plan;
};

/// Thrown when a domain is asked for demonstrations or problems that it has no way to make.
class NoGenerator : public Error {
 public:
  using Error::Error;
};

/// Makes problems and demonstrations, and easier problems for training that teaches itself.
class Generator {
 public:
  virtual ~Generator() = default;

  /// A training trajectory of at least one move. Without it, training teaches itself.
  virtual Demonstration demonstrate(Rng& rng) const;
  /// A solvable test problem.
  virtual Problem generate(Rng& rng) const { return demonstrate(rng).problem; }

  /// Whether its states lie too far out for a model of random walks. The default teacher and search
  /// are then those of a method from its `permutations`.
  virtual bool is_beyond_walks() const { return false; }

  /// A goal, from which walks lead to states that are near one.
  virtual std::optional<State> goal_state(const Problem& /*problem*/) const { return std::nullopt; }
  /// A problem with about `share` of this one's work, such as that share of its boxes.
  virtual std::optional<Problem> simplify(const Problem& /*problem*/, double /*share*/,
                                          Rng& /*rng*/) const {
    return std::nullopt;
  }
};

/// Number `index` of those that `generate_problems` makes.
Problem generate_problem(const Generator& generator, std::size_t index, std::uint64_t seed,
                         Stream stream = Stream::test);
std::vector<Problem> generate_problems(const Generator& generator, std::size_t count,
                                       std::uint64_t seed, Stream stream = Stream::test);

}  // namespace crtr

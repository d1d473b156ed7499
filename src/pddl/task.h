#pragma once

#include <memory>

#include "pddl/derivations.h"
#include "pddl/goal_parts.h"
#include "pddl/symmetry.h"

namespace crtr::pddl {

/// A task made ready for search. No action is grounded, so its size follows that of its file.
/// Threads share it as a constant.
class Task {
 public:
  struct ActionPatterns {
    Pattern find;                  ///< Binds the parameters.
    Pattern check;                 ///< Is given them.
    std::vector<Pattern> effects;  ///< Their conditions.
    bool needs_values = false;     ///< Whether its cost has a function in it.
  };

  /// Throws Error if it is over a limit.
  Task(std::shared_ptr<const Schema> domain, Statement stated, Packing packing);
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;

  const Vocabulary& vocabulary() const { return statement.vocabulary; }
  /// Nothing if the task gives none.
  std::optional<Cost> value_of(Id function, const Object* arguments) const;

  std::shared_ptr<const Schema> rules;
  Statement statement;
  Ranges ranges;
  StateLayout layout;
  Symmetry symmetry;
  GoalParts goal_parts;

  std::vector<ActionPatterns> actions;
  std::vector<DerivationLayer> layers;
  Pattern goal;  ///< It has a test for each conjunct.
  std::size_t most_variables = 0;
  State start;

 private:
  void add_action(const Action& action);
  void make_start();

  PatternMaker maker_;
  KeyTable<Cost> values_;  ///< By a hash of the function and its arguments.
};

/// With each function at its mean.
double usual_cost(const Task& task, const Charge& charge);
/// The mean of that over the actions.
double usual_cost(const Task& task);

}  // namespace crtr::pddl

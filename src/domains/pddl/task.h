#pragma once

#include <memory>

#include "domains/pddl/pattern.h"
#include "domains/pddl/state_layout.h"
#include "domains/pddl/symmetry.h"

namespace crtr::pddl {

/// A task made ready for search. No action is grounded, so its size follows that of its file.
/// Threads share it as a constant.
class Task {
 public:
  struct EffectPatterns {
    Pattern when;
    std::vector<const Index*> costs;  ///< The values of the effect's `cost_functions`.
  };
  struct ActionPatterns {
    Pattern find;   ///< Binds the parameters.
    Pattern check;  ///< Is given them.
    std::vector<EffectPatterns> effects;
  };
  struct DerivationPattern {
    const Atom* head;
    Pattern find;
  };

  /// Throws Error if it is over a limit.
  Task(std::shared_ptr<const Rules> domain, Statement stated);
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;

  const Vocabulary& vocabulary() const { return statement.vocabulary; }

  std::shared_ptr<const Rules> rules;
  Statement statement;
  Ranges ranges;
  StateLayout layout;
  Symmetry symmetry;

  std::vector<ActionPatterns> actions;
  std::vector<std::vector<DerivationPattern>> layers;
  Pattern goal;  ///< It has a test for each conjunct.
  std::size_t most_variables = 0;
  State start;

 private:
  void add_action(const Action& action);
  void add_derivation(const Derivation& derivation, const Condition& body, std::vector<Id> open);
  void make_start();

  PatternMaker maker_;
  Indexes indexes_;
};

}  // namespace crtr::pddl

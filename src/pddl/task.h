#pragma once

#include <memory>

#include "pddl/pattern.h"
#include "pddl/state_layout.h"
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
  struct DerivationPattern {
    const Atom* head;
    Pattern find;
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

  std::vector<const Index*> values;  ///< By function, and then by its arguments.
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

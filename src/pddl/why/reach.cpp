#include "pddl/why/reach.h"

namespace crtr::pddl {

Reach::Reach(const Task& task)
    : made_false(task.statement.facts.size()), columns(task.statement.facts.size()) {
  for (Id predicate = 0; predicate < columns.size(); ++predicate) {
    const Table& facts = task.statement.facts[predicate];
    made_true.push_back(task.vocabulary().is_fixed(predicate) ? Table(facts.width()) : facts);
  }
}

Reach Reach::by_ranges(const Task& task) {
  Reach reach(task);
  for (Id predicate = 0; predicate < reach.columns.size(); ++predicate) {
    if (task.ranges.of_column[predicate].empty()) reach.made_true[predicate].add({});
    for (const ObjectSet& column : task.ranges.of_column[predicate])
      reach.columns[predicate].push_back(column.members());
  }
  return reach;
}

}  // namespace crtr::pddl

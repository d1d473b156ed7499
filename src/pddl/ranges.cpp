#include "pddl/ranges.h"

#include <algorithm>

#include "core/fail.h"
#include "core/watch.h"

namespace crtr::pddl {
namespace {

/// A flag for each object.
using Marks = std::vector<bool>;

/// Widens the columns of the first state, until no action or derivation can widen them more.
class Widener {
 public:
  Widener(const Statement& task, std::span<const ObjectSet> types) : types_(types) {
    for (const Table& facts : task.facts) {
      auto& columns = marks_.emplace_back(facts.width(), Marks(task.vocabulary.objects.size()));
      for (std::size_t row = 0; row < facts.size(); ++row) {
        check_stop_at(row);
        for (std::size_t column = 0; column < facts.width(); ++column)
          columns[column][facts[row][column]] = true;
      }
    }
  }

  std::vector<std::vector<Marks>> run(const Schema& rules) && {
    while (std::exchange(widened_, false)) {
      for (const Action& action : rules.actions) {
        for (const Effect& effect : action.effects) {
          const Conjuncts needs = conjuncts_of(effect.when, conjuncts_of(action.precondition));
          for (const Atom& atom : effect.adds) widen(atom, needs, action.variables);
        }
      }
      for (const auto& layer : rules.layers) {
        for (const Derivation& each : layer)
          widen(each.head, conjuncts_of(each.body), each.variables);
      }
    }
    return std::move(marks_);
  }

 private:
  void widen(const Atom& made, const Conjuncts& needs, const Variables& variables) {
    for (std::size_t column = 0; column < made.terms.size(); ++column) {
      check_stop();
      Marks& marks = marks_[made.symbol][column];
      const auto mark = [&](Object object) {
        widened_ |= !marks[object];
        marks[object] = true;
      };
      const Argument term = made.terms[column];
      if (!term.is_variable) {
        mark(term.id);
        continue;
      }
      const std::vector<const Marks*> bounds = columns_with(term, needs);
      const ObjectSet& type = types_[variables[term.id].type];
      for (std::size_t i = 0; i < type.size(); ++i) {
        if (std::ranges::all_of(bounds, [&](const Marks* bound) { return (*bound)[type[i]]; }))
          mark(type[i]);
      }
    }
  }

  std::vector<const Marks*> columns_with(Argument term, const Conjuncts& needs) const {
    std::vector<const Marks*> columns;
    for (const Condition* need : needs) {
      for (std::size_t i = 0; need->is_true_atom() && i < need->atom.terms.size(); ++i) {
        if (need->atom.terms[i] == term) columns.push_back(&marks_[need->atom.symbol][i]);
      }
    }
    return columns;
  }

  std::span<const ObjectSet> types_;
  std::vector<std::vector<Marks>> marks_;
  bool widened_ = true;
};

}  // namespace

Ranges::Ranges(const Schema& rules, const Statement& task) {
  const Vocabulary& vocabulary = task.vocabulary;
  std::size_t tables = vocabulary.types.size();
  for (const Table& facts : task.facts) tables += facts.width();
  if (tables * vocabulary.objects.size() > kMostTableEntries) {
    fail("{}: {} objects times {} types and arguments of predicates is over the limit of {}",
         task.place, vocabulary.objects.size(), tables, kMostTableEntries);
  }
  for (Id type = 0; type < vocabulary.types.size(); ++type) {
    Marks marks;
    for (const Typed& object : vocabulary.objects)
      marks.push_back(vocabulary.is_a(object.type, type));
    of_type.emplace_back(marks);
  }
  for (const std::vector<Marks>& columns : Widener(task, of_type).run(rules))
    of_column.emplace_back(columns.begin(), columns.end());
}

}  // namespace crtr::pddl

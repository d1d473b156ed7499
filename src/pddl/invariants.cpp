// The proof is by induction, after Helmert (2009): at most one atom of a group is true at first,
// and an action that adds one also deletes one that it needs.
#include "pddl/invariants.h"

#include <algorithm>

#include "core/watch.h"

namespace crtr::pddl {

std::vector<Argument> key_of(const Atom& atom, const Group& group) {
  std::vector<Argument> key;
  for (const std::size_t column : group.at(atom.symbol)) key.push_back(atom.terms[column]);
  return key;
}

std::optional<Group> with_atom(const Group& group, const Atom& atom,
                               std::span<const Argument> key) {
  if (group.contains(atom.symbol)) return std::nullopt;
  std::vector<std::size_t> columns;
  for (const Argument& term : key) {
    columns.push_back(std::ranges::find(atom.terms, term) - atom.terms.begin());
    if (columns.back() == atom.terms.size()) return std::nullopt;
  }
  Group wider = group;
  wider.emplace(atom.symbol, columns);
  return wider;
}

std::vector<const Atom*> used_up(const Action& action, const Effect& effect) {
  const Conjuncts needed = conjuncts_of(effect.when, conjuncts_of(action.precondition));
  std::vector<const Atom*> atoms;
  for (const Effect* each : {&action.effects[0], &effect}) {
    for (const Atom& atom : each->deletes) {
      const auto is_it = [&](const Condition* need) {
        return need->is_true_atom() && need->atom == atom;
      };
      if (std::ranges::any_of(needed, is_it)) atoms.push_back(&atom);
    }
    if (&effect == &action.effects[0]) break;
  }
  return atoms;
}

namespace {

/// Groups that are tried for one column. Giving up costs only room in the state.
constexpr int kMostTries = 50;

/// Stored states depend on what it proves, so it must prove neither more nor less.
class Prover {
 public:
  Prover(const Schema& rules, const Statement& task) : rules_(rules), task_(task) {}

  /// Whether `group`, or one that has more predicates, is an invariant.
  bool proves(const Group& group) {
    check_stop();
    if (++tries_ > kMostTries || !holds_at_first(group)) return false;
    for (const Action& action : rules_.actions) {
      int added = 0;
      for (const Effect& effect : action.effects) {
        for (const Atom& atom : effect.adds) {
          if (!group.contains(atom.symbol)) continue;
          if (++added > 1 || !effect.variables.empty()) return false;
          const std::vector<Argument> key = key_of(atom, group);
          const std::vector<const Atom*> gone = used_up(action, effect);
          const auto balances = [&](const Atom* other) {
            return group.contains(other->symbol) && key_of(*other, group) == key;
          };
          if (std::ranges::any_of(gone, balances)) continue;
          return std::ranges::any_of(
              gone, [&](const Atom* other) { return proves_with(group, *other, key); });
        }
      }
    }
    return true;
  }

 private:
  bool proves_with(const Group& group, const Atom& atom, const std::vector<Argument>& key) {
    const std::optional<Group> wider = with_atom(group, atom, key);
    return wider && proves(*wider);
  }

  bool holds_at_first(const Group& group) const {
    Table keys(group.begin()->second.size());
    std::vector<Object> key;
    for (const auto& [predicate, columns] : group) {
      const Table& facts = task_.facts[predicate];
      for (std::size_t row = 0; row < facts.size(); ++row) {
        check_stop_at(row);
        key.clear();
        for (const std::size_t column : columns) key.push_back(facts[row][column]);
        keys.add(key);
      }
    }
    const std::size_t atoms = keys.size();
    keys.sort();
    return keys.size() == atoms;
  }

  const Schema& rules_;
  const Statement& task_;
  int tries_ = 0;
};

}  // namespace

std::optional<std::size_t> determined_column(const Schema& rules, const Statement& task,
                                             Id predicate, std::span<const ObjectSet> columns) {
  if (task.vocabulary.predicates[predicate].role != Role::changed) return std::nullopt;
  std::optional<std::size_t> best;
  // For so few objects, a bit each takes no more room than a number.
  std::size_t most_objects = 8;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    std::vector<std::size_t> key;
    for (std::size_t other = 0; other < columns.size(); ++other) {
      if (other != column) key.push_back(other);
    }
    if (columns[column].size() > most_objects && Prover(rules, task).proves({{predicate, key}})) {
      best = column;
      most_objects = columns[column].size();
    }
  }
  return best;
}

}  // namespace crtr::pddl

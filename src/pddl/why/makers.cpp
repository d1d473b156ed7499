#include "pddl/why/makers.h"

namespace crtr::pddl {

std::optional<std::vector<Object>> Maker::binding_for(Row row, const Ranges& ranges) const {
  std::vector<Object> binding(variables->size(), kNoObject);
  if (!unify(atom->terms, row, *variables, ranges, binding)) return std::nullopt;
  return binding;
}

Makers::Makers(const Schema& rules) : makers_(2 * rules.vocabulary.predicates.size()) {
  for (const Action& action : rules.actions) {
    for (const Effect& effect : action.effects) {
      for (const Id is_true : {0, 1}) {
        for (const Atom& atom : is_true == 1 ? effect.adds : effect.deletes) {
          makers_[2 * atom.symbol + is_true].push_back(
              {&atom, &action.variables, &action, &effect, &effect.when});
        }
      }
    }
  }
  for (const auto& layer : rules.layers) {
    for (const Derivation& each : layer) {
      makers_[2 * each.head.symbol + 1].push_back(
          {.atom = &each.head, .variables = &each.variables, .body = &each.body});
    }
  }
}

std::vector<Object> objects_under(const Atom& atom, Row binding) {
  std::vector<Object> row;
  row.reserve(atom.terms.size());
  for (const Argument& term : atom.terms)
    row.push_back(term.is_variable && term.id >= binding.size() ? kNoObject : term.under(binding));
  return row;
}

bool unify(std::span<const Argument> terms, Row row, const Variables& variables,
           const Ranges& ranges, std::span<Object> binding) {
  for (std::size_t column = 0; column < terms.size(); ++column) {
    const Argument term = terms[column];
    if (term.under(binding) == kNoObject &&
        ranges.of_type[variables[term.id].type].contains(row[column]))
      binding[term.id] = row[column];
    if (term.under(binding) != row[column]) return false;
  }
  return true;
}

}  // namespace crtr::pddl

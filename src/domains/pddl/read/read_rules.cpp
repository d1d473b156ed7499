#include <algorithm>
#include <map>

#include "core/watch.h"
#include "domains/pddl/read/declarations.h"
#include "domains/pddl/read/formulas.h"
#include "domains/pddl/read/read.h"

namespace crtr::pddl {
namespace {

/// What follows each keyword of an action.
std::map<std::string_view, Expr> parts_of(std::span<const Expr> items) {
  std::map<std::string_view, Expr> parts;
  for (; !items.empty(); items = items.subspan(2)) {
    const Expr key = items[0];
    if (key.word() != ":parameters" && key.word() != ":precondition" && key.word() != ":effect")
      key.reject("expected :parameters, :precondition or :effect, not {}", key.shown());
    if (items.size() == 1) key.reject("nothing follows {}", key.shown());
    if (!parts.emplace(key.word(), items[1]).second) key.reject("{} is given twice", key.shown());
  }
  return parts;
}

void add_action(Expr section, Rules& rules) {
  const std::vector<Expr> items = section.operands();
  if (items.empty()) section.reject("this action has no name");
  Action action{.name = std::string(items[0].name()), .effects = {Effect{}}};
  if (rules.actions.find(action.name))
    items[0].reject("the action {} is declared twice", items[0].shown());
  const auto parts = parts_of(std::span(items).subspan(1));
  FormulaReader reader(rules.vocabulary, action.variables);
  if (parts.contains(":parameters"))
    action.parameters = reader.declare(parts.at(":parameters").items());
  if (parts.contains(":precondition"))
    action.precondition = reader.condition(parts.at(":precondition"));
  if (parts.contains(":effect")) action.effects = reader.effects(parts.at(":effect"));
  rules.actions.add(std::move(action));
}

Derivation read_derivation(Expr section, Vocabulary& vocabulary) {
  const std::vector<Expr> operands = section.operands(2);
  const Expr head = operands[0];
  Derivation derivation;
  FormulaReader reader(vocabulary, derivation.variables);
  for (const Id id : reader.declare(head.operands())) derivation.head.terms.push_back({id, true});
  const auto predicate = vocabulary.predicates.find(head.head());
  if (!predicate) head.reject("the predicate {} is not declared", head.items()[0].shown());
  Symbol& symbol = vocabulary.predicates[*predicate];
  if (symbol.types.size() != derivation.head.terms.size())
    head.reject("{} is declared with another number of arguments", head.items()[0].shown());
  symbol.role = Role::derived;
  derivation.head.symbol = *predicate;
  derivation.body = reader.condition(operands[1]);
  return derivation;
}

std::vector<std::vector<Derivation>> read_layers(std::span<const Expr> sections,
                                                 Vocabulary& vocabulary) {
  std::vector<Derivation> all;
  for (const Expr section : sections) all.push_back(read_derivation(section, vocabulary));
  std::vector<std::size_t> layer_of(vocabulary.predicates.size());
  for (bool changed = true; std::exchange(changed, false);) {
    check_stop();
    for (std::size_t i = 0; i < all.size(); ++i) {
      std::size_t& own = layer_of[all[i].head.symbol];
      for_each_literal(all[i].body, [&](const Condition& literal) {
        const Id needed = literal.atom.symbol;
        if (literal.kind != Condition::Kind::atom ||
            vocabulary.predicates[needed].role != Role::derived)
          return;
        const std::size_t least = layer_of[needed] + (literal.negated ? 1 : 0);
        changed |= least > own;
        own = std::max(own, least);
      });
      if (own >= all.size())
        sections[i].reject("this rests on a derived predicate that depends on its own negation");
    }
  }
  std::vector<std::vector<Derivation>> layers;
  for (Derivation& derivation : all) {
    const std::size_t layer = layer_of[derivation.head.symbol];
    layers.resize(std::max(layers.size(), layer + 1));
    layers[layer].push_back(std::move(derivation));
  }
  return layers;
}

}  // namespace

Rules read_rules(std::string source, std::string_view text) {
  const Syntax syntax(std::move(source), text);
  const Definition domain(syntax, "domain");
  domain.check_sections(
      {":types", ":constants", ":predicates", ":functions", ":derived", ":action"});
  Rules rules{.name = domain.name};
  Vocabulary& vocabulary = rules.vocabulary;
  declare_types(domain.all(":types"), vocabulary);
  for (const Expr section : domain.all(":constants")) declare_objects(section, vocabulary);
  for (const Expr section : domain.all(":predicates")) declare_predicates(section, vocabulary);
  for (const Expr section : domain.all(":functions")) declare_functions(section, vocabulary);
  rules.has_costs = vocabulary.functions.find(kTotalCost).has_value();
  rules.layers = read_layers(domain.all(":derived"), vocabulary);
  for (const Expr section : domain.all(":action")) add_action(section, rules);
  return rules;
}

}  // namespace crtr::pddl

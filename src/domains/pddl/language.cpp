#include "domains/pddl/language.h"

#include <algorithm>

#include "core/fail.h"
#include "text/strings.h"

namespace crtr::pddl {
namespace {

using Kind = Condition::Kind;

std::vector<Id> sorted_set(std::vector<Id> ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

struct Writer {
  const Vocabulary& vocabulary;
  const Variables& variables;
  Row binding;
  std::vector<Id> free;

  std::string literal(const Condition& condition) const {
    std::string text = "(";
    text += condition.kind == Kind::equal ? "=" : vocabulary.predicates[condition.atom.symbol].name;
    for (const Term& term : condition.atom.terms) {
      const bool is_open = term.is_variable && !std::ranges::binary_search(free, term.id);
      text += ' ' + (is_open ? variables[term.id] : vocabulary.objects[term.under(binding)]).name;
    }
    return condition.negated ? "(not " + text + "))" : text + ')';
  }

  std::string write(const Condition& condition) const {
    if (condition.kind == Kind::atom || condition.kind == Kind::equal) return literal(condition);
    std::string text = condition.kind == Kind::all ? "(and" : "(or";
    if (condition.is_quantifier()) {
      text = condition.kind == Kind::exists ? "(exists (" : "(forall (";
      for (const Id id : condition.variables) {
        if (id != condition.variables[0]) text += ' ';
        text += variables[id].name + " - " + vocabulary.types[variables[id].type].name;
      }
      text += ')';
    }
    for (const Condition& part : condition.parts) text += ' ' + write(part);
    return text + ')';
  }
};

}  // namespace

std::string quoted(std::string_view word) {
  constexpr std::size_t kLongest = 60;
  std::size_t end = 0;
  while (end < std::min(word.size(), kLongest)) end += first_character(word.substr(end)).size();
  return fmt::format("'{}{}'", word.substr(0, end), end < word.size() ? "..." : "");
}

Object Vocabulary::object_called(std::string_view name, Id wanted) const {
  const std::optional<Object> object = objects.find(name);
  if (!object) fail("the object {} is not declared", quoted(name));
  if (const Id type = objects[*object].type; !is_a(type, wanted))
    fail("{} has the type {}, where {} is needed", quoted(name), types[type].name,
         types[wanted].name);
  return *object;
}

std::vector<Object> objects_of(const Atom& atom) {
  std::vector<Object> objects(atom.terms.size());
  std::ranges::transform(atom.terms, objects.begin(), &Term::id);
  return objects;
}

Condition joined(Kind kind, std::vector<Condition> parts) {
  Condition whole{.kind = kind};
  for (Condition& part : parts) {
    if (part.kind == kind)
      std::ranges::move(part.parts, std::back_inserter(whole.parts));
    else
      whole.parts.push_back(std::move(part));
  }
  if (whole.parts.size() == 1) return std::move(whole.parts[0]);
  return whole;
}

Condition negation(Condition condition) {
  if (condition.is_quantifier())
    condition.kind = condition.kind == Kind::exists ? Kind::forall : Kind::exists;
  else if (condition.kind == Kind::all || condition.kind == Kind::any)
    condition.kind = condition.kind == Kind::all ? Kind::any : Kind::all;
  else
    condition.negated = !condition.negated;
  for (Condition& part : condition.parts) part = negation(std::move(part));
  return condition;
}

Conjuncts conjuncts_of(const Condition& condition, Conjuncts earlier) {
  if (condition.kind != Kind::all) {
    earlier.push_back(&condition);
    return earlier;
  }
  for (const Condition& part : condition.parts) earlier.push_back(&part);
  return earlier;
}

std::vector<Id> variables_of(const Atom& atom) {
  std::vector<Id> ids;
  for (const Term& term : atom.terms) {
    if (term.is_variable) ids.push_back(term.id);
  }
  return sorted_set(std::move(ids));
}

std::vector<Id> free_variables(const Condition& condition) {
  std::vector<Id> ids = variables_of(condition.atom);
  for (const Condition& part : condition.parts)
    std::ranges::copy(free_variables(part), std::back_inserter(ids));
  for (const Id own : condition.variables) std::erase(ids, own);
  return sorted_set(std::move(ids));
}

std::string text_of(const Vocabulary& vocabulary, std::string_view name, Row objects) {
  std::string text = '(' + std::string(name);
  for (const Object object : objects) text += ' ' + vocabulary.objects[object].name;
  return text + ')';
}

std::string text_of(const Vocabulary& vocabulary, const Variables& variables,
                    const Condition& condition, Row binding) {
  return Writer{vocabulary, variables, binding, free_variables(condition)}.write(condition);
}

}  // namespace crtr::pddl

#include "domains/pddl/read/formulas.h"

#include <algorithm>
#include <cmath>

#include "core/watch.h"
#include "domains/pddl/read/declarations.h"
#include "text/strings.h"

namespace crtr::pddl {
namespace {

using Kind = Condition::Kind;

/// An effect within another repeats its condition, which could grow to the square of the file.
constexpr std::size_t kMostCopiedLiterals = 100'000;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

[[noreturn]] void refuse_numbers(Expr expr) {
  expr.reject(
      "numeric fluents are not supported, so {} cannot stand here; an effect may only "
      "increase (total-cost) by a number or a function",
      expr.shown());
}

}  // namespace

std::uint32_t read_cost(Expr word) {
  const auto number = parse_number<double>(word.word());
  if (!number || *number < 0 || *number > kLargestCost || *number != std::floor(*number))
    word.reject("a cost must be a whole number from 0 to {}, not {}", kLargestCost, word.shown());
  return static_cast<std::uint32_t>(*number);
}

std::vector<Id> FormulaReader::declare(std::span<const Expr> items) {
  std::vector<Id> ids;
  for (Typed& variable : read_variables(items, vocabulary_)) {
    if (std::ranges::any_of(ids, [&](Id id) { return variables_[id].name == variable.name; }))
      items[0].reject("the variable {} is declared twice", variable.name);
    if (scope_.size() == kMostVariables)
      items[0].reject("the variables here are over the limit of {}", kMostVariables);
    ids.push_back(variables_.size());
    scope_.push_back(ids.back());
    variables_.push_back(std::move(variable));
  }
  return ids;
}

Term FormulaReader::term(Expr word, Id wanted) const {
  if (!word.word().starts_with('?')) return {read_object(word, wanted, vocabulary_)};
  const auto id = std::find_if(scope_.rbegin(), scope_.rend(),
                               [&](Id each) { return variables_[each].name == word.word(); });
  if (id == scope_.rend()) word.reject("the variable {} is not declared", word.shown());
  // A wider type is in common use, so only one that can never fit is a mistake.
  const Id type = variables_[*id].type;
  const auto has_both = [&](const Type& each) { return each.above[type] && each.above[wanted]; };
  if (std::ranges::none_of(vocabulary_.types, has_both)) {
    word.reject("{} has the type {}, where {} is needed", word.shown(),
                vocabulary_.types[type].name, vocabulary_.types[wanted].name);
  }
  return {*id, true};
}

Atom FormulaReader::applied(Expr expr, const Named<Symbol>& symbols, std::string_view kind) const {
  if (expr.head().empty()) expr.reject("expected a {} in brackets, not {}", kind, expr.shown());
  const auto symbol = symbols.find(expr.head());
  if (!symbol) expr.reject("the {} {} is not declared", kind, expr.items()[0].shown());
  const std::vector<Id>& types = symbols[*symbol].types;
  Atom result{*symbol};
  result.terms.reserve(types.size());
  for (const Expr word : expr.operands(types.size()))
    result.terms.push_back(term(word, types[result.terms.size()]));
  return result;
}

Condition FormulaReader::condition(Expr expr) {
  check_stop();
  const std::string_view head = expr.head();
  if (expr.items().empty()) return {};
  if (head == "and" || head == "or") {
    std::vector<Condition> parts;
    for (const Expr part : expr.operands()) parts.push_back(condition(part));
    return joined(head == "and" ? Kind::all : Kind::any, std::move(parts));
  }
  if (head == "not") return negation(condition(expr.operands(1)[0]));
  if (head == "imply") {
    const std::vector<Expr> sides = expr.operands(2);
    return joined(Kind::any, {negation(condition(sides[0])), condition(sides[1])});
  }
  if (head == "exists" || head == "forall") return quantified(expr);
  if (is_among(head, {"<", "<=", ">", ">="})) refuse_numbers(expr);
  if (head == "preference" && !vocabulary_.predicates.find(head))
    expr.reject("preferences are not supported");
  if (head != "=") return {.kind = Kind::atom, .atom = atom(expr)};
  const std::vector<Expr> sides = expr.operands(2);
  if (sides[0].is_list() || sides[1].is_list()) refuse_numbers(expr);
  return {.kind = Kind::equal, .atom = {0, {term(sides[0], kAnyType), term(sides[1], kAnyType)}}};
}

Condition FormulaReader::quantified(Expr expr) {
  const std::vector<Expr> operands = expr.operands(2);
  Condition whole{.kind = expr.head() == "exists" ? Kind::exists : Kind::forall,
                  .variables = declare(operands[0].items())};
  whole.parts.push_back(condition(operands[1]));
  scope_.resize(scope_.size() - whole.variables.size());
  return whole;
}

std::vector<Effect> FormulaReader::effects(Expr expr) {
  std::vector<Effect> all(1);
  add_effect(expr, 0, all);
  const auto is_empty = [](const Effect& effect) {
    return effect.adds.empty() && effect.deletes.empty() && effect.cost == 0 &&
           effect.cost_functions.empty();
  };
  all.erase(std::remove_if(all.begin() + 1, all.end(), is_empty), all.end());
  return all;
}

void FormulaReader::add_effect(Expr expr, std::size_t into, std::vector<Effect>& effects) {
  check_stop();
  const std::string_view head = expr.head();
  if (expr.items().empty()) return;
  if (vocabulary_.predicates.find(head)) return effects[into].adds.push_back(changed_atom(expr));
  if (head == "not") return effects[into].deletes.push_back(changed_atom(expr.operands(1)[0]));
  if (head == "forall" || head == "when") return add_nested_effect(expr, into, effects);
  if (head == "increase") return add_cost(expr, effects[into]);
  if (is_among(head, {"decrease", "assign", "scale-up", "scale-down"})) refuse_numbers(expr);
  if (is_among(head, {"or", "exists", "imply", "=", "oneof", "probabilistic"}))
    expr.reject("{} is not supported as an effect", expr.shown());
  if (head != "and") return effects[into].adds.push_back(changed_atom(expr));
  for (const Expr part : expr.operands()) add_effect(part, into, effects);
}

void FormulaReader::add_nested_effect(Expr expr, std::size_t outer, std::vector<Effect>& effects) {
  for_each_literal(effects[outer].when, [&](const Condition& /*literal*/) { ++copied_literals_; });
  if (copied_literals_ > kMostCopiedLiterals)
    expr.reject("the conditions of nested effects are over the limit of {} atoms",
                kMostCopiedLiterals);
  const std::vector<Expr> operands = expr.operands(2);
  const std::size_t scope = scope_.size();
  Effect inner{effects[outer].variables, effects[outer].when};
  if (expr.head() == "when")
    inner.when = joined(Kind::all, {inner.when, condition(operands[0])});
  else
    std::ranges::copy(declare(operands[0].items()), std::back_inserter(inner.variables));
  effects.push_back(std::move(inner));
  add_effect(operands[1], effects.size() - 1, effects);
  scope_.resize(scope);
}

void FormulaReader::add_cost(Expr expr, Effect& effect) const {
  const std::vector<Expr> operands = expr.operands(2);
  const Expr amount = operands[1];
  if (operands[0].head() != kTotalCost) refuse_numbers(expr);
  function(operands[0]);
  if (is_among(amount.head(), {kTotalCost, "+", "-", "*", "/"})) refuse_numbers(amount);
  if (amount.is_list())
    effect.cost_functions.push_back(function(amount));
  else
    effect.cost += read_cost(amount);
}

Atom FormulaReader::changed_atom(Expr expr) {
  Atom changed = atom(expr);
  Role& role = vocabulary_.predicates[changed.symbol].role;
  if (role == Role::derived) expr.reject("{} is derived, so no action may change it", expr.shown());
  role = Role::changed;
  return changed;
}

}  // namespace crtr::pddl

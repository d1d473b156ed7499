#include "pddl/read/formulas.h"

#include <algorithm>

#include "core/watch.h"
#include "pddl/read/charges.h"
#include "pddl/read/definition.h"
#include "text/strings.h"

namespace crtr::pddl {
namespace {

using Kind = Condition::Kind;

/// An effect within another repeats its condition, which could grow to the square of the file.
constexpr std::size_t kMostCopiedLiterals = 100'000;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// Notes it unless `exprs` are one formula.
void expect_one(std::span<const Expr> exprs, Expr owner) {
  if (exprs.empty()) owner.reject("a formula is missing after {}", owner.shown());
  if (exprs.size() > 1 && std::ranges::all_of(exprs, &Expr::is_list)) {
    exprs[1].note("{} takes one formula here, not {}; is an 'and' missing?", owner.shown(),
                  exprs.size());
  }
}

/// The lists among `exprs`. Words among them, as in "and (a) (b)" or "at ?c", lack their brackets.
std::vector<Expr> lists_in(std::span<const Expr> exprs) {
  std::vector<Expr> lists;
  for (std::size_t i = 0; i < exprs.size(); ++i) {
    if (exprs[i].is_list())
      lists.push_back(exprs[i]);
    else if (i == 0 || exprs[i - 1].is_list())
      exprs[i].note("{} stands outside brackets; expected ({} ...)", exprs[i].shown(),
                    trim(exprs[i].shown(), "'"));
  }
  return lists;
}

/// The operands of an `and`, which may have lost that word.
std::vector<Expr> parts_of(Expr expr) {
  if (!expr.head().empty()) return lists_in(expr.operands());
  const std::vector<Expr> parts = expr.items();
  if (parts.size() > 1) expr.note("these brackets hold several formulas; is an 'and' missing?");
  if (parts.size() == 1) expr.note("{} stands in a pair of brackets too many", parts[0].shown());
  return lists_in(parts);
}

}  // namespace

/// The keyword that `expr` starts with, perhaps misspelt. Empty if it is an atom.
std::string_view FormulaReader::keyword_at(Expr expr, const Names& keywords) const {
  const std::string_view head = expr.head();
  if (head.empty()) return "and";
  if (std::ranges::count(keywords, head) > 0) return head;
  if (vocabulary_.predicates.find(head)) return "";
  const std::vector<Expr> items = expr.items();
  if (items.size() < 2 || !items[1].is_list()) return "";
  if (head == "implies" || head == "if") {
    items[0].note("{} is not a keyword; a condition has 'imply', and an effect 'when'",
                  items[0].shown());
    return std::ranges::count(keywords, "imply") > 0 ? "imply" : "when";
  }
  return read_keyword(items[0], keywords).value_or("");
}

Condition FormulaReader::condition(std::span<const Expr> exprs, Expr owner) {
  expect_one(exprs, owner);
  std::vector<Condition> parts;
  for (const Expr each : lists_in(exprs)) parts.push_back(condition(each));
  return joined(Kind::all, std::move(parts));
}

Condition FormulaReader::condition(Expr expr) {
  static const Names keywords{"and", "or", "not", "imply", "exists", "forall"};
  check_stop();
  Condition read;
  const std::size_t scope = atoms_.scope();
  reads_whole([&] {
    const std::string_view head = expr.head();
    if (is_among(head, {"<", "<=", ">", ">="})) refuse_numbers(expr);
    if (is_among(head, {"preference", "when", "increase"}) && !vocabulary_.predicates.find(head)) {
      if (head == "preference") expr.reject("preferences are not supported");
      expr.reject("{} can only be an effect{}", expr.shown(),
                  head == "when" ? "; did you mean 'imply'?" : "");
    }
    if (head == "=") {
      read = equality(expr);
    } else if (const std::string_view keyword = keyword_at(expr, keywords); !keyword.empty()) {
      read = compound(expr, keyword);
    } else if (std::optional<Atom> atom = atoms_.atom(expr)) {
      read = {.kind = Kind::atom, .atom = std::move(*atom)};
    }
  });
  atoms_.leave_scope(scope);
  return read;
}

Condition FormulaReader::compound(Expr expr, std::string_view keyword) {
  if (keyword == "and" || keyword == "or") {
    std::vector<Condition> parts;
    for (const Expr part : parts_of(expr)) parts.push_back(condition(part));
    return joined(keyword == "and" ? Kind::all : Kind::any, std::move(parts));
  }
  const std::vector<Expr> items = expr.items();
  const std::span<const Expr> operands = std::span(items).subspan(1);
  if (keyword == "not") return negation(condition(operands, items[0]));
  if (operands.size() < 2) expr.operands(2);
  if (keyword == "imply") {
    return joined(Kind::any, {negation(condition(operands.first(1), items[0])),
                              condition(operands.subspan(1), items[0])});
  }
  Condition whole{.kind = keyword == "exists" ? Kind::exists : Kind::forall,
                  .variables = declare(operands[0].items())};
  whole.parts.push_back(condition(operands.subspan(1), items[0]));
  return whole;
}

Condition FormulaReader::equality(Expr expr) {
  const std::vector<Expr> sides = expr.operands(2);
  if (sides[0].is_list() || sides[1].is_list()) refuse_numbers(expr);
  const std::optional<Argument> left = atoms_.term(sides[0]);
  const std::optional<Argument> right = atoms_.term(sides[1]);
  if (!left || !right) return {};
  return {.kind = Kind::equal, .atom = {0, {*left, *right}}};
}

std::vector<Effect> FormulaReader::effects(std::span<const Expr> exprs, Expr owner) {
  expect_one(exprs, owner);
  std::vector<Effect> all(1);
  for (const Expr each : lists_in(exprs)) add_effect(each, 0, all);
  const auto is_empty = [](const Effect& effect) {
    return effect.adds.empty() && effect.deletes.empty() && effect.charges.empty();
  };
  all.erase(std::remove_if(all.begin() + 1, all.end(), is_empty), all.end());
  return all;
}

void FormulaReader::add_effect(Expr expr, std::size_t into, std::vector<Effect>& effects) {
  static const Names keywords{"and", "not", "forall", "when", "increase"};
  check_stop();
  const std::size_t scope = atoms_.scope();
  reads_whole([&] {
    const std::string_view head = expr.head();
    if (vocabulary_.predicates.find(head)) return add_changed_atom(expr, effects[into].adds);
    if (is_among(head, {"decrease", "assign", "scale-up", "scale-down"})) refuse_numbers(expr);
    if (is_among(head, {"or", "exists", "imply", "=", "oneof", "probabilistic"})) {
      expr.reject("{} is not supported as an effect{}", expr.shown(),
                  head == "imply" ? "; did you mean 'when'?" : "");
    }
    const std::string_view keyword = keyword_at(expr, keywords);
    keyword.empty() ? add_changed_atom(expr, effects[into].adds)
                    : add_compound(expr, keyword, into, effects);
  });
  atoms_.leave_scope(scope);
}

void FormulaReader::add_compound(Expr expr, std::string_view keyword, std::size_t into,
                                 std::vector<Effect>& effects) {
  if (keyword == "and") {
    for (const Expr part : parts_of(expr)) add_effect(part, into, effects);
  } else if (keyword == "not") {
    const std::vector<Expr> operands = expr.operands();
    if (operands.size() != 1 || is_among(operands[0].head(), {"and", "or", "not", "forall"}))
      expr.reject("in an effect, 'not' takes one atom in brackets; give each its own (not ...)");
    add_changed_atom(operands[0], effects[into].deletes);
  } else if (keyword == "increase") {
    std::ranges::move(read_charges(expr, atoms_, vocabulary_),
                      std::back_inserter(effects[into].charges));
  } else {
    add_nested_effect(expr, keyword == "forall", into, effects);
  }
}

void FormulaReader::add_nested_effect(Expr expr, bool is_forall, std::size_t outer,
                                      std::vector<Effect>& effects) {
  for_each_literal(effects[outer].when, [&](const Condition& /*literal*/) { ++copied_literals_; });
  if (copied_literals_ > kMostCopiedLiterals)
    expr.give_up("the conditions of nested effects are over the limit of {} atoms",
                 kMostCopiedLiterals);
  const std::vector<Expr> items = expr.items();
  if (items.size() < 3) expr.operands(2);
  Effect inner{effects[outer].variables, effects[outer].when};
  if (is_forall)
    std::ranges::copy(declare(items[1].items()), std::back_inserter(inner.variables));
  else
    inner.when =
        joined(Kind::all, {inner.when, condition(std::span(items).subspan(1, 1), items[0])});
  const std::size_t into = effects.size();
  effects.push_back(std::move(inner));
  expect_one(std::span(items).subspan(2), items[0]);
  for (const Expr each : lists_in(std::span(items).subspan(2))) add_effect(each, into, effects);
}

void FormulaReader::add_changed_atom(Expr expr, std::vector<Atom>& atoms) {
  std::optional<Atom> changed = atoms_.atom(expr);
  if (!changed) return;
  Role& role = vocabulary_.predicates[changed->symbol].role;
  if (role == Role::derived) expr.reject("{} is derived, so no action may change it", expr.shown());
  role = Role::changed;
  atoms.push_back(std::move(*changed));
}

}  // namespace crtr::pddl

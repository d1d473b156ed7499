#include "pddl/why/links.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/watch.h"
#include "pddl/wording.h"

namespace crtr::pddl {
namespace {

constexpr std::size_t kMostNearMisses = 3;

std::string in_backquotes(const std::string& text) { return '`' + text + '`'; }

const Symbol& symbol_of(const Task& task, const Lack& lack) {
  const Vocabulary& vocabulary = task.vocabulary();
  return (lack.kind == Lack::Kind::value ? vocabulary.functions
                                         : vocabulary.predicates)[lack.literal.predicate];
}

const Table& table_of(const Task& task, const Lack& lack) {
  return (lack.kind == Lack::Kind::value ? task.statement.values
                                         : task.statement.facts)[lack.literal.predicate];
}

/// The rows that have the most of `wanted`'s objects in their places, the first objects first.
std::vector<Row> nearest_rows(const Table& table, Row wanted) {
  std::vector<Row> nearest;
  std::pair<int, std::uint64_t> best{wanted.size() > 1 ? 1 : 0, 0};
  for (std::size_t row = 0; row < table.size(); ++row) {
    check_stop_at(row);
    std::pair<int, std::uint64_t> likeness;
    for (std::size_t column = 0; column < wanted.size(); ++column) {
      const int same = table[row][column] == wanted[column] ? 1 : 0;
      likeness = {likeness.first + same, 2 * likeness.second + same};
    }
    if (likeness > best) nearest.clear();
    best = std::max(best, likeness);
    if (likeness == best && nearest.size() < kMostNearMisses)
      nearest.push_back(table[row].first(wanted.size()));
  }
  return nearest;
}

}  // namespace

std::string shown_literal(const Task& task, const GroundLiteral& literal) {
  const Vocabulary& vocabulary = task.vocabulary();
  const std::string atom =
      shown_atom(vocabulary, spelt(vocabulary.predicates[literal.predicate]), literal.objects);
  return in_backquotes(literal.negated ? "(not " + atom + ')' : atom);
}

std::string shown_step(const Task& task, const Way& way) {
  std::vector<Argument> terms;
  terms.reserve(way.action->parameters.size());
  for (const Id parameter : way.action->parameters) terms.push_back({parameter, true});
  return in_backquotes(
      shown_atom(task.vocabulary(), spelt(*way.action), terms, *way.variables, way.binding));
}

std::string shown_lack(const Task& task, const Way& way, const Lack& lack) {
  const Vocabulary& vocabulary = task.vocabulary();
  const GroundLiteral& literal = lack.literal;
  std::string own;
  if (lack.kind == Lack::Kind::object) {
    own = "an object of the type " + in_backquotes(spelt(vocabulary.types[literal.predicate]));
  } else if (lack.kind == Lack::Kind::value) {
    own = "a value for " +
          in_backquotes(shown_atom(vocabulary, spelt(symbol_of(task, lack)), literal.objects));
  } else if (lack.kind != Lack::Kind::equality) {
    own = shown_literal(task, literal);
  } else if (lack.whole == nullptr) {
    const std::string sides = shown_atom(vocabulary, "=", literal.objects);
    own = in_backquotes(literal.negated ? "(not " + sides + ')' : sides);
  }
  if (lack.whole == nullptr) return own;
  // The variables of the quantifiers around it have gone on to other objects since.
  std::vector<Object> binding = way.binding;
  if (lack.atom != nullptr) {
    for (std::size_t i = 0; i < literal.objects.size(); ++i) {
      if (lack.atom->terms[i].is_variable) binding[lack.atom->terms[i].id] = literal.objects[i];
    }
  }
  std::string whole =
      in_backquotes(shown_condition(vocabulary, *lack.whole, *way.variables, binding));
  if (own.empty()) return whole;
  return whole + (lack.kind == Lack::Kind::object ? ", and so " : ", for instance by ") + own;
}

std::optional<std::vector<Object>> swapped_row(const Task& task, WayFinder& finder,
                                               const Lack& lack) {
  if (lack.literal.negated || (lack.kind != Lack::Kind::fixed && lack.kind != Lack::Kind::value))
    return std::nullopt;
  std::vector<Object> row = lack.literal.objects;
  for (std::size_t second = 1; second < row.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      std::swap(row[first], row[second]);
      if (!finder.rows_like(table_of(task, lack), row).empty()) return row;
      std::swap(row[first], row[second]);
    }
  }
  return std::nullopt;
}

bool starts_with_none_like(const Task& task, WayFinder& finder, const GroundLiteral& literal) {
  std::vector<Object> row(literal.objects.size(), kNoObject);
  if (row.size() > 1) row[0] = literal.objects[0];
  return !literal.negated && !row.empty() &&
         finder.rows_like(task.statement.facts[literal.predicate], row).empty();
}

std::string remark_on(const Task& task, WayFinder& finder, const Way& way, const Lack& lack) {
  if (lack.kind == Lack::Kind::object) return " The task has no such object.";
  if (lack.kind == Lack::Kind::equality) return " That is never true.";
  if (lack.literal.negated) {
    return fmt::format(" The task has {}, and no action makes it false.",
                       shown_literal(task, {lack.literal.predicate, false, lack.literal.objects}));
  }
  const std::string& name = spelt(symbol_of(task, lack));
  const auto shown = [&](Row row) {
    return in_backquotes(shown_atom(task.vocabulary(), name, row));
  };
  const bool is_value = lack.kind == Lack::Kind::value;
  if (const auto row = swapped_row(task, finder, lack))
    return fmt::format(" The task {} only {}.", is_value ? "gives" : "has", shown(*row));
  if (is_value) return " The task gives none.";
  const Table& facts = table_of(task, lack);
  const std::vector<Object> any = objects_under(*lack.atom, way.given);
  const bool lacks_all = any != lack.literal.objects && finder.rows_like(facts, any).empty();
  std::string text =
      fmt::format(" The task has no {}, and no action makes {} true.",
                  lacks_all ? in_backquotes(shown_atom(task.vocabulary(), name, lack.atom->terms,
                                                       *way.variables, way.given))
                            : shown(lack.literal.objects),
                  lacks_all ? "one" : "it");
  std::vector<std::string> nearest;
  for (const Row row : nearest_rows(facts, lack.literal.objects)) nearest.push_back(shown(row));
  if (nearest.empty()) return text;
  return text + fmt::format(" The nearest that it has {} {}.", nearest.size() == 1 ? "is" : "are",
                            listed(nearest, kMostNearMisses));
}

std::string remark_on_start(const Task& task, WayFinder& finder, const GroundLiteral& literal) {
  const auto& [predicate, negated, objects] = literal;
  const std::string atom = shown_literal(task, {predicate, false, objects});
  if (negated) return fmt::format(" The task has {}, and no action can make it false.", atom);
  if (const auto row = swapped_row(task, finder, {Lack::Kind::fixed, literal}))
    return fmt::format(" The task has only {}.", shown_literal(task, {predicate, false, *row}));
  if (task.vocabulary().predicates[predicate].role == Role::derived ||
      !starts_with_none_like(task, finder, literal))
    return fmt::format(" The task has no {}, and no action can make it true.", atom);
  std::string like = shown_atom(task.vocabulary(), spelt(task.vocabulary().predicates[predicate]),
                                Row(objects).first(objects.size() > 1 ? 1 : 0));
  bool is_made = false;
  finder.for_each(literal, [&](const Way& /*way*/) { is_made = true; });
  return fmt::format(" The task starts with no `{}` at all{}.",
                     like.insert(like.size() - 1, " ..."),
                     is_made ? "" : ", and no action makes " + atom + " true");
}

}  // namespace crtr::pddl

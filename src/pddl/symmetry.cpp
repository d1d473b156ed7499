#include "pddl/symmetry.h"

#include <algorithm>
#include <numeric>

#include "core/key_table.h"
#include "core/watch.h"
#include "pddl/matcher.h"

namespace crtr::pddl {
namespace {

enum class Evidence : std::uint8_t { type, named, may_change, fact, value, goal, negated_goal };

std::uint64_t label(Evidence source, Id id) {
  return mixed(mixed(0, static_cast<std::uint64_t>(source)), id);
}

/// Objects that share a row get different hashes from it, and so never count as interchangeable.
void add_to_profiles(std::uint64_t kind, Row row, std::vector<std::uint64_t>& profiles) {
  for (const Object own : row) {
    std::uint64_t hash = kind;
    for (const Object other : row) hash = mixed(hash, other == own ? ObjectSet::kAbsent : other);
    profiles[own] += hash;
  }
}

void add_facts(Id predicate, const Table& facts, std::vector<std::uint64_t>& profiles) {
  const std::uint64_t kind = label(Evidence::fact, predicate);
  for (std::size_t row = 0; row < facts.size(); ++row) {
    if (row % 65536 == 65535) check_stop();
    add_to_profiles(kind, facts[row], profiles);
  }
}

void add_goal(const Condition& goal, std::vector<std::uint64_t>& profiles) {
  std::size_t count = 0;
  for (const Condition* conjunct : conjuncts_of(goal)) {
    check_stop_at(++count);
    for_each_literal(*conjunct, [&](const Condition& literal) {
      std::vector<Object> objects;
      for (const Argument& term : literal.atom.terms) {
        if (!term.is_variable) objects.push_back(term.id);
      }
      if (conjunct->kind == Condition::Kind::atom) {
        const Evidence source = literal.negated ? Evidence::negated_goal : Evidence::goal;
        return add_to_profiles(label(source, literal.atom.symbol), objects, profiles);
      }
      for (const Object object : objects) profiles[object] += label(Evidence::named, object);
    });
  }
}

/// `objects` are in increasing order.
void pair_up(Row objects, const std::vector<std::uint64_t>& profiles, std::vector<Object>& twins) {
  KeyTable<std::uint32_t> families(objects.size());
  std::vector<Object> latest;  // By family.
  for (const Object object : objects) {
    if (object % 65536 == 65535) check_stop();
    const auto [family, fresh] = families.insert(profiles[object], latest.size());
    if (fresh) latest.push_back(object);
    twins[object] = std::exchange(latest[family], object);
  }
}

}  // namespace

Symmetry::Symmetry(const Schema& rules, const Statement& task, const Ranges& ranges) {
  const Vocabulary& vocabulary = task.vocabulary;
  for (const Typed& object : vocabulary.objects)
    profiles_.push_back(label(Evidence::type, object.type));
  for (Object constant = 0; constant < rules.vocabulary.objects.size(); ++constant)
    profiles_[constant] += label(Evidence::named, constant);
  add_goal(task.goal, profiles_);
  for (Id function = 0; function < task.values.size(); ++function) {
    for (std::size_t i = 0; i < task.values[function].size(); ++i) {
      check_stop_at(i);
      const Row row = task.values[function][i];
      add_to_profiles(mixed(label(Evidence::value, function), row.back()),
                      row.first(row.size() - 1), profiles_);
    }
  }
  std::vector<bool> may_change(profiles_.size());
  for (Id predicate = 0; predicate < task.facts.size(); ++predicate) {
    if (vocabulary.is_fixed(predicate)) {
      add_facts(predicate, task.facts[predicate], profiles_);
      continue;
    }
    for (const ObjectSet& column : ranges.of_column[predicate]) {
      for (std::size_t i = 0; i < column.size(); ++i) may_change[column[i]] = true;
    }
  }
  fixed_twins_.resize(profiles_.size());
  std::iota(fixed_twins_.begin(), fixed_twins_.end(), 0);
  for (const Object object : fixed_twins_)
    profiles_[object] += may_change[object] ? label(Evidence::may_change, 0) : 0;
  pair_up(fixed_twins_, profiles_, fixed_twins_);

  std::vector<bool> has_twin(profiles_.size());
  for (Object object = 0; object < profiles_.size(); ++object) {
    if (fixed_twins_[object] != object) has_twin[object] = has_twin[fixed_twins_[object]] = true;
  }
  for (Object object = 0; object < profiles_.size(); ++object) {
    if (has_twin[object] && may_change[object]) candidates_.push_back(object);
  }
  const auto has_candidate = [&](const ObjectSet& column) {
    return std::ranges::any_of(candidates_, [&](Object object) { return column.contains(object); });
  };
  for (Id predicate = 0; predicate < task.facts.size(); ++predicate) {
    // Derived atoms follow from the others, and so share their symmetries.
    if (vocabulary.predicates[predicate].role == Role::changed &&
        std::ranges::any_of(ranges.of_column[predicate], has_candidate))
      predicates_.push_back(predicate);
  }
}

void Symmetry::find_twins(Matcher& matcher, std::vector<Object>& twins) const {
  twins = fixed_twins_;
  if (candidates_.empty()) return;
  std::vector<std::uint64_t> profiles = profiles_;
  for (const Id predicate : predicates_) add_facts(predicate, matcher.atoms(predicate), profiles);
  pair_up(candidates_, profiles, twins);
}

}  // namespace crtr::pddl

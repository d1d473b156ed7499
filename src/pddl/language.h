#pragma once

#include <bit>
#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crtr/domain.h"
#include "pddl/limits.h"
#include "pddl/table.h"

// What the files of a domain and of a task say, with every name turned into a number.
namespace crtr::pddl {

/// The name of an item as its file has it. Its `name` is in lower case, and its `spelling` is empty
/// unless that differs.
template <class Item>
const std::string& spelt(const Item& item) {
  return item.spelling.empty() ? item.name : item.spelling;
}

/// Items that have a `name`, numbered as they come.
template <class Item>
class Named {
 public:
  std::optional<Id> find(std::string_view name) const {
    const Id id = slots_[place_of(name)];
    return id == kEmpty ? std::nullopt : std::optional(id);
  }
  Id add(Item item) {
    if (2 * items_.size() >= slots_.size()) reserve(items_.size() + 1);
    slots_[place_of(item.name)] = items_.size();
    items_.push_back(std::move(item));
    return items_.size() - 1;
  }
  void reserve(std::size_t count) {
    if (2 * count <= slots_.size()) return;
    slots_.assign(std::bit_ceil(2 * count), kEmpty);
    items_.reserve(slots_.size() / 2);
    for (Id id = 0; id < items_.size(); ++id) slots_[place_of(items_[id].name)] = id;
  }

  Id size() const { return items_.size(); }
  const Item& operator[](Id id) const { return items_[id]; }
  Item& operator[](Id id) { return items_[id]; }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  static constexpr Id kEmpty = ~Id{0};

  std::size_t place_of(std::string_view name) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = std::hash<std::string_view>()(name) & mask;
    while (slots_[place] != kEmpty && items_[slots_[place]].name != name)
      place = (place + 1) & mask;
    return place;
  }

  std::vector<Item> items_;
  /// With a million objects, the nodes of std::unordered_map take half a second just to free.
  std::vector<Id> slots_ = std::vector<Id>(8, kEmpty);
};

/// The type `object`.
constexpr Id kAnyType = 0;

/// In a binding, for a variable that has no object yet.
constexpr Object kNoObject = ~Object{0};

/// A variable's (either a b) is a type too, which stands above a and b. An object that is declared
/// as both has one that stands below them.
struct Type {
  std::string name;
  std::bitset<kMostTypes> above;  ///< The types that its objects have, itself included.
  std::string spelling;
};

/// An object or a variable.
struct Typed {
  std::string name;
  Id type = kAnyType;
  std::string spelling;
};

enum class Role : std::uint8_t { fixed, changed, derived };

/// A predicate or a function.
struct Symbol {
  std::string name;
  std::vector<Id> types;
  Role role = Role::fixed;
  bool is_charged = false;  ///< Whether it is a function whose value is some action's cost.
  std::string spelling;
};

struct Vocabulary {
  Named<Type> types;
  Named<Typed> objects;
  Named<Symbol> predicates;
  Named<Symbol> functions;

  bool is_a(Id type, Id wanted) const { return types[type].above[wanted]; }
  bool is_fixed(Id predicate) const { return predicates[predicate].role == Role::fixed; }
};

/// The variables of one action, derivation or goal. Each quantifier has its own.
using Variables = std::vector<Typed>;

struct Argument {
  Id id = 0;
  bool is_variable = false;

  /// `binding` has an object for each variable.
  Object under(Row binding) const { return is_variable ? binding[id] : id; }
  bool operator==(const Argument&) const = default;
};

struct Atom {
  Id symbol = 0;
  std::vector<Argument> terms;

  bool operator==(const Atom&) const = default;
};

/// Only atoms and equalities are negated. An `all` holds no other directly, and nor does an `any`.
struct Condition {
  enum class Kind : std::uint8_t { atom, equal, all, any, exists, forall };

  Kind kind = Kind::all;
  bool negated = false;
  Atom atom;  ///< Or the two sides of an equality.
  std::vector<Id> variables;
  std::vector<Condition> parts;  ///< A quantifier has one.

  bool is_true_atom() const { return kind == Kind::atom && !negated; }
  bool is_quantifier() const { return kind == Kind::exists || kind == Kind::forall; }
};

/// A part of an action's cost: the factor times the values of the functions, but over those of the
/// last few.
struct Charge {
  Cost factor = 1;
  std::vector<Atom> functions;
  std::size_t divisors = 0;
};

/// What happens for each choice of `variables` that meets `when`.
struct Effect {
  std::vector<Id> variables;
  Condition when;
  std::vector<Atom> adds, deletes;
  std::vector<Charge> charges;
};

struct Action {
  std::string name;
  Variables variables;
  std::vector<Id> parameters;  ///< The first of the variables.
  Condition precondition;
  std::vector<Effect> effects;  ///< The first is unconditional.
  std::string spelling;
};

/// One way for a derived atom to be true.
struct Derivation {
  Variables variables;
  Atom head;
  Condition body;
};

/// A place where a domain names an object that it leaves to its tasks to declare.
struct Borrowing {
  Object object = 0;
  Id type = kAnyType;  ///< That it needs there.
  std::size_t line = 0;
};

/// For each predicate of a group, the columns of its key.
using Group = std::map<Id, std::vector<std::size_t>>;
/// Added to a predicate in a group, whose false atoms then count. Its key has all its columns.
constexpr Id kNegated = Id{1} << 31;

/// A domain's file.
struct Schema {
  std::string source;
  std::string name;
  Vocabulary vocabulary;  ///< Its objects are the constants, and then the borrowed ones.
  Id constants = 0;
  std::vector<Borrowing> borrowings;
  Named<Action> actions;
  /// A derivation needs the falsehood only of atoms that earlier layers derive.
  std::vector<std::vector<Derivation>> layers;
  bool has_costs = false;
  /// No action raises the number of true atoms that such a group has with any one key.
  std::vector<Group> balances;
};

/// A task's file.
struct Statement {
  std::string name;
  std::string place;          ///< "file:line", for errors about the whole.
  Vocabulary vocabulary;      ///< The domain's, and then the task's own objects.
  std::vector<Table> facts;   ///< The first state, by predicate.
  std::vector<Table> values;  ///< By function. The last column is a place in `numbers`.
  std::vector<Cost> numbers;  ///< All different.
  Variables goal_variables;
  Condition goal;
  bool counts_costs = false;  ///< Unless the metric is total-cost, every action costs 1.
};

using Conjuncts = std::vector<const Condition*>;

/// An `all` or an `any` of `parts`, or the only one.
Condition joined(Condition::Kind kind, std::vector<Condition> parts);
Condition negation(Condition condition);
/// The parts of an `all`, or else the condition itself, after those in `earlier`.
Conjuncts conjuncts_of(const Condition& condition, Conjuncts earlier = {});
/// Of an atom that has no variables.
std::vector<Object> objects_of(const Atom& atom);
/// Whether it is the same in every state.
bool is_fixed(const Condition& condition, const Vocabulary& vocabulary);
/// These are sorted, and have no repeats.
std::vector<Id> variables_of(const Atom& atom);
std::vector<Id> free_variables(const Condition& condition);

/// Calls `visit` on each atom and equality.
template <class Visit>
void for_each_literal(const Condition& condition, const Visit& visit) {
  if (condition.kind == Condition::Kind::atom || condition.kind == Condition::Kind::equal)
    visit(condition);
  for (const Condition& part : condition.parts) for_each_literal(part, visit);
}

}  // namespace crtr::pddl

#include "pddl/read/declarations.h"

#include <algorithm>

#include "core/watch.h"
#include "pddl/read/definition.h"

namespace crtr::pddl {
namespace {

/// A list, or a word less any dash that is stuck to it.
struct Item {
  Expr expr;
  std::string_view name;
};

struct Entry {
  Item item;
  std::optional<Item> type;
  bool is_last_of_type = false;
};

/// The size of the dash that `word` starts with. Word processors make it a longer one.
std::size_t dash_before(std::string_view word) {
  for (const std::string_view dash : {"-", "\u2010", "\u2011", "\u2013", "\u2014", "\u2212"}) {
    if (word.starts_with(dash)) return dash.size();
  }
  return 0;
}

/// Whether the first of `items` is like that of "a- type", and is not a name that ends in a dash.
bool has_dash_after(std::span<const Expr> items, const Named<Type>* types) {
  if (items.size() < 2 || !items[0].word().ends_with('-')) return false;
  const std::string_view next = items[1].word();
  if (dash_before(next) > 0 || next.starts_with('?') || next.ends_with('-')) return false;
  if (items[0].word().starts_with('?')) return true;
  if (items.size() > 2 && dash_before(items[2].word()) > 0) return false;
  return types == nullptr || items[1].is_list() || types->find(next);
}

/// "a b - type c", also with "-type" or "b-". `types` is null where any name may be one.
std::vector<Entry> typed_list(std::span<const Expr> items, const Named<Type>* types) {
  std::vector<Entry> entries;
  entries.reserve(items.size());
  std::size_t typed = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    check_stop_at(i);
    const std::string_view word = items[i].word();
    const std::size_t dash = dash_before(word);
    if (dash == 0) {
      const bool is_stuck = has_dash_after(items.subspan(i), types);
      entries.push_back({{items[i], word.substr(0, word.size() - (is_stuck ? 1 : 0))}});
      if (!is_stuck) continue;
    }
    Item type{items[i], word.substr(dash)};
    if (dash == 0 || type.name.empty()) {
      if (i + 1 == items.size() || items[i + 1].word().starts_with('?')) {
        items[i].note("no type follows '-'");
        for (; typed < entries.size(); ++typed)
          items[i].mistakes().excuse(entries[typed].item.name);
        continue;
      }
      ++i;
      type = {items[i], items[i].word().substr(dash_before(items[i].word()))};
    }
    for (; typed < entries.size(); ++typed) entries[typed].type = type;
    if (!entries.empty()) entries.back().is_last_of_type = true;
  }
  return entries;
}

/// The members of an `either`, or else the type itself.
std::vector<Item> members_of(const Item& type) {
  if (type.expr.head() != "either") return {type};
  std::vector<Item> members;
  for (const Expr member : type.expr.operands()) members.push_back({member, member.word()});
  return members;
}

Id add_type(Type type, Expr place, Named<Type>& types) {
  if (const auto known = types.find(type.name)) return *known;
  if (types.size() == kMostTypes) place.give_up("the types are over the limit of {}", kMostTypes);
  type.above.set(kAnyType).set(types.size());
  return types.add(std::move(type));
}

Id declare_type(const Item& type, Named<Type>& types) {
  type.expr.name();
  return add_type({std::string(type.name), {}, own_spelling(type.expr, type.name)}, type.expr,
                  types);
}

void put_below(Id lower, Id upper, Named<Type>& types) {
  check_stop();
  for (Id type = 0; type < types.size(); ++type) {
    if (types[type].above[lower]) types[type].above |= types[upper].above;
  }
}

std::optional<Id> known_type(const Item& type, const Named<Type>& types) {
  if (type.expr.is_list()) {
    type.expr.note("expected a type, not {}", type.expr.shown());
    return std::nullopt;
  }
  const auto known = types.find(type.name);
  if (!known) {
    type.expr.note_unknown("type", type.name, [&] {
      Names names = names_of(types);
      std::erase_if(names, [](std::string_view name) { return name.starts_with('('); });
      return suggestion(type.name, names, "type");
    });
  }
  return known;
}

/// Any object fits a type that is a mistake.
Id variable_type(const Item& type, Named<Type>& types) {
  if (type.expr.head() != "either") return known_type(type, types).value_or(kAnyType);
  std::string name = "(either";
  std::vector<Id> members;
  for (const Item& member : members_of(type)) {
    members.push_back(known_type(member, types).value_or(kAnyType));
    name += ' ' + types[members.back()].name;
  }
  const Id either = add_type({name + ')'}, type.expr, types);
  for (const Id member : members) put_below(member, either, types);
  return either;
}

/// The type of an object that is declared with two.
Id both_types(Id first, Id second, Expr place, Named<Type>& types) {
  if (types[first].above[second]) return first;
  if (types[second].above[first]) return second;
  if (second < first) std::swap(first, second);
  return add_type({fmt::format("({} and {})", spelt(types[first]), spelt(types[second])),
                   types[first].above | types[second].above},
                  place, types);
}

void declare_symbol(Expr declaration, Named<Symbol>& symbols, Vocabulary& vocabulary) {
  if (!declaration.is_list() && declaration.word() != "total-cost")
    declaration.reject("{} needs brackets around it", declaration.shown());
  const std::vector<Expr> operands =
      declaration.is_list() ? declaration.operands() : std::vector<Expr>{};
  const Expr name = declaration.is_list() ? declaration.items()[0] : declaration;
  if (name.word() == "and" && !operands.empty() && operands[0].is_list()) {
    for (const Expr each : operands) declare_symbol(each, symbols, vocabulary);
    return;
  }
  const Variables arguments = read_variables(operands, vocabulary);
  if (std::ranges::any_of(operands,
                          [](Expr each) { return each.is_list() && each.head() != "either"; }))
    name.mistakes().excuse(name.word());
  if (symbols.find(name.name())) name.reject("{} is declared twice", name.shown());
  if (arguments.size() > kMostArguments)
    name.reject("the arguments of {} are over the limit of {}", name.shown(), kMostArguments);
  Symbol symbol{.name = std::string(name.word()), .spelling = own_spelling(name, name.word())};
  for (const Typed& argument : arguments) symbol.types.push_back(argument.type);
  symbols.add(std::move(symbol));
}

void try_to_declare(Expr declaration, Named<Symbol>& symbols, Vocabulary& vocabulary) {
  if (!reads_whole([&] { declare_symbol(declaration, symbols, vocabulary); }))
    declaration.mistakes().excuse(declaration.is_list() ? declaration.head() : declaration.word());
}

}  // namespace

std::string own_spelling(Expr word, std::string_view name) {
  std::string spelling = word.spelling(name);
  return spelling == name ? "" : spelling;
}

void declare_types(std::span<const Expr> sections, Vocabulary& vocabulary) {
  std::vector<Entry> entries;
  for (const Expr section : sections)
    std::ranges::copy(typed_list(section.operands(), nullptr), std::back_inserter(entries));
  // An `object` that is put below another type is the user's own, and not the root of them all.
  const bool is_taken = std::ranges::any_of(entries, [](const Entry& entry) {
    return entry.item.name == "object" && entry.type && entry.type->name != "object";
  });
  Named<Type>& types = vocabulary.types;
  types.add({is_taken ? "(any)" : "object", 1U << kAnyType});
  for (const Entry& entry : entries) {
    reads_whole([&] {
      const Id type = declare_type(entry.item, types);
      for (const Item& parent : entry.type ? members_of(*entry.type) : std::vector<Item>{}) {
        const Id upper = declare_type(parent, types);
        if (upper != type && vocabulary.is_a(upper, type))
          entry.item.expr.reject("the type {} would be above itself", entry.item.expr.shown());
        put_below(type, upper, types);
      }
    });
  }
}

std::vector<Object> declare_objects(Expr section, Vocabulary& vocabulary) {
  Named<Type>& types = vocabulary.types;
  std::vector<Object> repeated;
  std::size_t count = 0;
  const std::vector<Entry> entries = typed_list(section.operands(), &types);
  vocabulary.objects.reserve(vocabulary.objects.size() + entries.size());
  for (const Entry& entry : entries) {
    check_stop_at(++count);
    const auto& [word, name] = entry.item;
    if (!reads_whole([&] { entry.item.expr.name(); })) {
      excuse_names(word);
      if (name.starts_with('?')) word.mistakes().excuse(name.substr(1));
      continue;
    }
    const auto known = vocabulary.objects.find(name);
    if (known) repeated.push_back(*known);
    const Object object =
        known ? *known
              : vocabulary.objects.add({std::string(name), kAnyType, own_spelling(word, name)});
    Id& type = vocabulary.objects[object].type;
    for (const Item& given : entry.type ? members_of(*entry.type) : std::vector<Item>{}) {
      const std::optional<Id> each = known_type(given, types);
      if (!each) word.mistakes().excuse(name);
      type = both_types(type, each.value_or(kAnyType), word, types);
    }
  }
  return repeated;
}

void declare_predicates(Expr section, Vocabulary& vocabulary) {
  for (const Expr declaration : section.operands()) {
    check_stop();
    try_to_declare(declaration, vocabulary.predicates, vocabulary);
  }
}

void declare_functions(Expr section, Vocabulary& vocabulary) {
  for (const auto& [item, type, is_last] : typed_list(section.operands(), nullptr)) {
    check_stop();
    const Names numbers{"number", "int", "integer", "float", "real"};
    if (type && std::ranges::count(numbers, type->name) == 0) {
      type->expr.note("object fluents are not supported: a function must be of the type number");
    }
    try_to_declare(item.expr, vocabulary.functions, vocabulary);
  }
}

void note_missing_mark(Expr word, std::string_view name) {
  const std::string spelling = word.spelling(name);
  word.note("{} is no variable without its '?'; did you mean {}?", in_quotes(spelling),
            in_quotes('?' + spelling));
}

Variables read_variables(std::span<const Expr> items, Vocabulary& vocabulary) {
  Variables variables;
  std::size_t typed = 0;  // So many of them have their types.
  for (const auto& [item, given, is_last_of_type] : typed_list(items, &vocabulary.types)) {
    const auto& [word, name] = item;
    if (word.is_list() || name == "?" || name.starts_with(':')) {
      word.note("expected a variable such as ?x, not {}", word.shown());
      excuse_names(word);
      continue;
    }
    if (vocabulary.types.find(name) && !is_last_of_type && typed < variables.size()) {
      word.note("a '-' is missing before the type {}", word.shown());
      for (; typed < variables.size(); ++typed) variables[typed].type = kAnyType;
      continue;
    }
    if (!name.starts_with('?')) note_missing_mark(word, name);
    variables.push_back({(name.starts_with('?') ? "" : "?") + std::string(name),
                         given ? variable_type(*given, vocabulary.types) : kAnyType,
                         name.starts_with('?') ? own_spelling(word, name) : ""});
    if (is_last_of_type) typed = variables.size();
  }
  return variables;
}

}  // namespace crtr::pddl

#include "domains/pddl/read/declarations.h"

#include "core/watch.h"

namespace crtr::pddl {
namespace {

struct Entry {
  Expr item;
  std::optional<Expr> type;
};

/// People also write "-type", with no space.
bool has_dash(Expr item) { return item.word().starts_with('-'); }
std::string_view type_name(Expr type) { return type.name().substr(has_dash(type) ? 1 : 0); }

/// "a b - type c"
std::vector<Entry> typed_list(std::span<const Expr> items) {
  std::vector<Entry> entries;
  std::size_t typed = 0;
  for (auto item = items.begin(); item != items.end(); ++item) {
    if (!has_dash(*item)) {
      entries.push_back({*item});
      continue;
    }
    if (item->word() == "-") ++item;
    if (item == items.end()) items.back().reject("no type follows '-'");
    for (; typed < entries.size(); ++typed) entries[typed].type = *item;
  }
  return entries;
}

Id type_called(std::string_view name, Expr place, Named<Type>& types) {
  if (const auto known = types.find(name)) return *known;
  if (types.size() == kMostTypes) place.reject("the types are over the limit of {}", kMostTypes);
  Type type{std::string(name)};
  type.above.set(kAnyType).set(types.size());
  return types.add(std::move(type));
}

void put_below(Id lower, Id upper, Named<Type>& types) {
  check_stop();
  for (Id type = 0; type < types.size(); ++type) {
    if (types[type].above[lower]) types[type].above |= types[upper].above;
  }
}

Id known_type(Expr type, const Named<Type>& types) {
  if (type.head() == "either") type.reject("only a variable can have an 'either' type");
  const auto known = types.find(type_name(type));
  if (!known) type.reject("the type {} is not declared", type.shown());
  return *known;
}

Id variable_type(Expr type, Named<Type>& types) {
  if (type.head() != "either") return known_type(type, types);
  std::string name = "(either";
  for (const Expr member : type.operands()) name += ' ' + types[known_type(member, types)].name;
  const Id either = type_called(name + ')', type, types);
  for (const Expr member : type.operands()) put_below(known_type(member, types), either, types);
  return either;
}

void declare_symbol(Expr declaration, Named<Symbol>& symbols, Vocabulary& vocabulary) {
  const Variables arguments = read_variables(declaration.operands(), vocabulary);
  const Expr name = declaration.items()[0];
  if (symbols.find(name.name())) name.reject("{} is declared twice", name.shown());
  if (arguments.size() > kMostArguments)
    name.reject("the arguments of {} are over the limit of {}", name.shown(), kMostArguments);
  Symbol symbol{std::string(name.name())};
  for (const Typed& argument : arguments) symbol.types.push_back(argument.type);
  symbols.add(std::move(symbol));
}

}  // namespace

void declare_types(std::span<const Expr> sections, Vocabulary& vocabulary) {
  Named<Type>& types = vocabulary.types;
  types.add({"object", 1U << kAnyType});
  for (const Expr section : sections) {
    for (const auto& [item, parent] : typed_list(section.operands())) {
      const Id type = type_called(item.name(), item, types);
      if (!parent) continue;
      if (parent->head() == "either") parent->reject("only a variable can have an 'either' type");
      const Id upper = type_called(type_name(*parent), item, types);
      if (upper != type && vocabulary.is_a(upper, type))
        item.reject("the type {} would be above itself", item.shown());
      put_below(type, upper, types);
    }
  }
}

void declare_objects(Expr section, Vocabulary& vocabulary) {
  for (const auto& [item, given] : typed_list(section.operands())) {
    check_stop_at(vocabulary.objects.size());
    const Id type = given ? known_type(*given, vocabulary.types) : kAnyType;
    const auto known = vocabulary.objects.find(item.name());
    if (!known) {
      vocabulary.objects.add({std::string(item.name()), type});
    } else if (const Id earlier = vocabulary.objects[*known].type; earlier != type) {
      item.reject("{} is declared with the type {}, and again with {}", item.shown(),
                  vocabulary.types[earlier].name, vocabulary.types[type].name);
    }
  }
}

void declare_predicates(Expr section, Vocabulary& vocabulary) {
  for (const Expr declaration : section.operands())
    declare_symbol(declaration, vocabulary.predicates, vocabulary);
}

void declare_functions(Expr section, Vocabulary& vocabulary) {
  for (const auto& [item, type] : typed_list(section.operands())) {
    if (type && type_name(*type) != "number")
      type->reject("object fluents are not supported: a function must be of the type number");
    declare_symbol(item, vocabulary.functions, vocabulary);
  }
}

Variables read_variables(std::span<const Expr> items, Vocabulary& vocabulary) {
  Variables variables;
  for (const auto& [item, type] : typed_list(items)) {
    if (!item.word().starts_with('?') || item.word().size() == 1)
      item.reject("expected a variable such as ?x, not {}", item.shown());
    variables.push_back(
        {std::string(item.word()), type ? variable_type(*type, vocabulary.types) : kAnyType});
  }
  return variables;
}

Object read_object(Expr word, Id wanted, const Vocabulary& vocabulary) {
  const std::string_view name = word.name();
  try {
    return vocabulary.object_called(name, wanted);
  } catch (const Error& error) {
    word.reject("{}", error.what());
  }
}

}  // namespace crtr::pddl

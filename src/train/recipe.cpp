#include "crtr/recipe.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/embedded.h"
#include "encoders/table.h"
#include "migrate/runs.h"
#include "text/toml.h"
#include "train/settings.h"

namespace crtr {
namespace {

constexpr int kRecipeVersion = 2;

template <class Value>
constexpr bool kIsNumber = std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool>;

template <class Value>
Value parse_value(const Setting& setting, std::string_view text) {
  if constexpr (Choice<Value>) {
    return parse_choice<Value>(setting.name, text);
  } else if constexpr (std::is_same_v<Value, bool>) {
    return find_choice(setting.name, text, name_list("false", "true")) == 1;
  } else if constexpr (kIsNumber<Value>) {
    const auto real = parse_number<double>(text);
    if (!real || (std::is_integral_v<Value> && *real != std::floor(*real))) {
      fail("{} must be a {}number, not '{}'", setting.name,
           std::is_integral_v<Value> ? "whole " : "", text);
    }
    check_range(setting.name, *real, setting.low, setting.high);
    return parse_number<Value>(text).value_or(static_cast<Value>(*real));
  } else {
    // Anything else might not read back from config.toml.
    const bool plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
    if (!plain || std::ranges::count(text, '.') > 100)
      fail("{} must be printable ASCII, with at most 100 dots", setting.name);
    return Value(text);
  }
}

template <class Value>
std::string format_value(const Value& value) {
  if constexpr (Choice<Value>) {
    return fmt::format("{:?}", name_of(value));
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return fmt::to_string(value);
  } else {
    return fmt::format("{:?}", value);
  }
}

void assign(Recipe& recipe, std::string_view key, std::string_view text) {
  std::vector<std::string_view> names;
  for_each_setting(recipe, [&]<class Value>(Value& value, const Setting& setting) {
    names.push_back(setting.name);
    if (setting.name == key) value = parse_value<Value>(setting, text);
  });
  find_choice("setting", key, names);
  if (key == "noise") recipe.noise_from_data = false;
  if (key == "discount") recipe.discount_from_data = false;
}

void apply_table(Recipe& recipe, const toml::table& table, std::string_view source, bool is_old) {
  for (const auto& entry : table) {
    const std::string_view key = entry.first.str();
    const toml::node& node = entry.second;
    within(fmt::format("{}:{}", source, entry.first.source().begin.line), [&] {
      if (node.is_table()) {
        parse_choice<Learner>("learner", key);
      } else if (key != "version") {
        assign(recipe, key, text_of(node));
        const auto implied = is_old ? migrate::implied_by(key, recipe) : std::nullopt;
        if (implied && !table.contains(split(*implied, "=")[0])) recipe.set(*implied);
      } else if (whole_number(node) != kRecipeVersion && whole_number(node) != 1) {
        fail("this crtr reads recipes up to version {}, not {}", kRecipeVersion, text_of(node));
      }
    });
  }
}

/// Applies a file to `recipe`, and then the file's table for the learner.
Recipe overridden(Recipe recipe, const toml::table& table, std::string_view source,
                  std::optional<Learner> learner) {
  // Version 1 did not have to name itself.
  const toml::node* version = table.get("version");
  const bool is_old = version == nullptr || whole_number(*version) == 1;
  apply_table(recipe, table, source, is_old);
  const Learner chosen = learner.value_or(recipe.learner);
  if (const auto* own = table[name_of(chosen)].as_table())
    apply_table(recipe, *own, source, is_old);
  recipe.learner = chosen;
  return recipe;
}

}  // namespace

Recipe Recipe::parse(std::string_view toml, std::string_view source,
                     std::optional<Learner> learner) {
  return overridden({}, parse_toml(toml, source), source, learner);
}

Recipe Recipe::load(std::string_view domain, std::string_view name,
                    std::optional<Learner> learner) {
  // Teaching itself works alike on all rules, so a domain needs no recipe of its own for it.
  if ((name == "self" || name == "terms" || name == "moves") &&
      !embedded_files().contains(fmt::format("recipes/{}/{}.toml", domain, name)))
    domain = "custom";
  const auto [source, text] =
      read_built_in_or_file("recipe", fmt::format("recipes/{}/", domain), name);
  toml::table table = parse_toml(text, source);
  const toml::node* extends = table.get("extends");
  if (extends == nullptr) return overridden({}, table, source, learner);
  const std::string base = text_of(*extends);
  const std::string place = fmt::format("{}:{}", source, extends->source().begin.line);
  table.erase("extends");
  // The base has tables for learners too, so the choice has to be made before it is read.
  if (!learner && table.contains("learner"))
    learner = overridden({}, table, source, learner).learner;
  const Recipe inherited = within(place, [&] {
    find_choice("recipe to extend", base,
                name_list("fast", "best", "small", "paper", "self", "terms", "moves", "progress",
                          "compact", "authors"));
    return load(domain, base, learner);
  });
  return overridden(inherited, table, source, learner);
}

void Recipe::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) fail("expected key=value, not '{}'", assignment);
  assign(*this, trim(assignment.substr(0, equals)), trim(assignment.substr(equals + 1), " \"'"));
}

void Recipe::check() const {
  for_each_setting(*this, []<class Value>(const Value& value, const Setting& setting) {
    if constexpr (kIsNumber<Value>) check_range(setting.name, value, setting.low, setting.high);
  });
  if (learner == Learner::crtr && batch % repetition != 0) {
    fail("batch ({}) must be a multiple of repetition ({})", batch, repetition);
  }
  if (symmetric && (!kind_of(encoder).can_be_symmetric() || width % 8 != 0 || outputs % 8 != 0)) {
    fail("symmetric needs the window encoder, and a width and outputs that are multiples of 8");
  }
  if (negatives == Negatives::context && pairs_per_trajectory() < 2) {
    fail("negatives = context needs the crtr learner and a repetition of at least 2");
  }
}

std::string Recipe::to_toml() const {
  std::string toml = fmt::format("version = {}\n", kRecipeVersion);
  for_each_setting(*this, [&](const auto& value, const Setting& setting) {
    toml += fmt::format("{} = {}\n", setting.name, format_value(value));
  });
  return toml;
}

std::string Recipe::help() {
  const Recipe defaults;
  std::string text;
  for_each_setting(
      defaults,
      [&]<class Value>(const Value& value, const Setting& setting) {
        text += fmt::format("{:<24} {:<11} {}", setting.name, format_value(value), setting.help);
        if constexpr (Choice<Value>) text += fmt::format(" ({})", fmt::join(names_of(value), ", "));
        text += '\n';
      },
      [&](std::string_view title) {
        text += fmt::format("{}# {}\n", text.empty() ? "" : "\n", title);
      });
  return text;
}

}  // namespace crtr

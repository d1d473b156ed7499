#pragma once

#include <CLI/CLI.hpp>
#include <limits>
#include <optional>
#include <string>

#include "core/fail.h"
#include "numbers.h"

// Options that take a value. CLI11's own conversions read 010 as 8, 0,001 as 1, and "" as nothing.
namespace crtr::cli {

template <class Value>
struct Unwrapped {
  using Type = Value;
};
template <class Value>
struct Unwrapped<std::optional<Value>> {
  using Type = Value;
};

/// The help shows `word` in place of the value. `take` gets each value, even an empty one.
template <class Take>
CLI::Option* add_value(CLI::App& command, const char* name, const char* word, const char* help,
                       Take take) {
  const auto take_all = [take](const CLI::results_t& values) {
    for (const std::string& value : values) take(value);
    return true;
  };
  return command.add_option(name, take_all, help)->type_name(word);
}

/// An empty value is mostly a script's unset variable, and must not pass for the default.
inline std::string not_empty(std::string_view name, const std::string& value) {
  if (value.empty()) fail("{} is empty; give it a value", name.substr(name.find(',') + 1));
  return value;
}

template <class Text>
CLI::Option* add_text(CLI::App& command, const char* name, const char* word, Text& text,
                      const char* help) {
  return add_value(command, name, word, help,
                   [name, &text](const std::string& value) { text = not_empty(name, value); });
}

/// An option that may be repeated, with one value each time.
inline CLI::Option* add_texts(CLI::App& command, const char* name, const char* word,
                              std::vector<std::string>& texts, const char* help) {
  const auto take = [name, &texts](const std::string& value) {
    texts.push_back(not_empty(name, value));
  };
  return add_value(command, name, word, help, take)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

template <class Whole>
CLI::Option* add_whole(CLI::App& command, const char* name, Whole& whole, const char* help,
                       std::int64_t low, std::int64_t high) {
  return add_value(command, name, "NUMBER", help, [=, &whole](const std::string& value) {
    whole = static_cast<typename Unwrapped<Whole>::Type>(parse_whole(name, value, low, high));
  });
}

/// Any that the type holds. The library knows which make sense.
template <class Number>
CLI::Option* add_number(CLI::App& command, const char* name, Number& number, const char* help) {
  using Type = typename Unwrapped<Number>::Type;
  if constexpr (std::is_integral_v<Type> && std::is_signed_v<Type>) {
    return add_whole(command, name, number, help, std::numeric_limits<Type>::min(),
                     std::numeric_limits<Type>::max());
  } else {
    return add_value(command, name, "NUMBER", help, [name, &number](const std::string& value) {
      if constexpr (std::is_integral_v<Type>) {
        number = parse_unsigned(name, value);
      } else {
        number = parse_real(name, value);
      }
    });
  }
}

}  // namespace crtr::cli

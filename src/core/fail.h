#pragma once

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "crtr/error.h"

namespace crtr {

[[noreturn]] void throw_error(fmt::string_view format, fmt::format_args args);
[[noreturn]] void throw_within(std::string_view place, const Error& error);

/// The message is one line, whatever the names in it hold.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw_error(format.get(), fmt::make_format_args(args...));
}

/// Runs `action`, and puts `place` before the message of any Error that it throws.
template <class Action>
auto within(std::string_view place, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const Error& error) {
    throw_within(place, error);
  }
}

template <class Number>
void check_range(std::string_view what, Number value, double low, double high) {
  // Written this way round so that NaN fails too.
  const bool inside = static_cast<double>(value) >= low && static_cast<double>(value) <= high;
  if (!inside) fail("{} must be between {} and {}, not {}", what, low, high, value);
}

}  // namespace crtr

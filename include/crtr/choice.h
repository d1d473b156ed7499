#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace crtr {

/// The position of `text` in `choices`. Otherwise throws an Error that lists them.
std::size_t find_choice(std::string_view what, std::string_view text,
                        std::span<const std::string_view> choices);

/// An enumeration whose values are named, in order, by an overload of `names_of`.
template <class Enum>
concept Choice = requires(Enum value) { names_of(value); };

template <Choice Enum>
std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <Choice Enum>
Enum parse_choice(std::string_view what, std::string_view text) {
  return static_cast<Enum>(find_choice(what, text, names_of(Enum{})));
}

template <class... Names>
constexpr std::array<std::string_view, sizeof...(Names)> name_list(Names... names) {
  return {names...};
}

}  // namespace crtr

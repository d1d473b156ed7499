#include "numbers.h"

#include <cmath>
#include <limits>
#include <utility>

#include "core/fail.h"
#include "text/strings.h"

namespace crtr::cli {
namespace {

/// Without blanks around it, a plus before it, or the marks that programmers put between digits.
std::string bare(std::string_view text) {
  std::string number(trim(text));
  if (number.starts_with('+')) number.erase(0, 1);
  std::erase_if(number, [](char c) { return c == '_' || c == '\''; });
  return number;
}

/// Whether commas stand before every third digit from the end, and nowhere else.
bool is_in_thousands(std::string_view digits) {
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const bool comma = i > 0 && (digits.size() - i) % 4 == 0;
    if (comma ? digits[i] != ',' : !is_digit(digits[i])) return false;
  }
  return !digits.starts_with('0') && digits.size() % 4 != 0;
}

template <class Whole>
Whole whole_between(std::string_view option, std::string_view text, Whole low, Whole high) {
  // Beyond this a double skips whole numbers.
  constexpr double kLargestExact = 0x1p53;
  std::string number = lowercase(bare(text));
  if (is_in_thousands(number)) std::erase(number, ',');
  std::optional<Whole> value = parse_number<Whole>(number);
  std::optional<double> real = parse_number<double>(number);
  if (number.starts_with("0x")) {
    const char* const end = std::to_address(number.end());
    const auto [stop, problem] = std::from_chars(&number[2], end, value.emplace(), 16);
    if (problem != std::errc{} || stop != end) value.reset();
  }
  // Without an exponent a point is refused, since 1.000 may mean a thousand.
  if (real && (*real != std::floor(*real) ||
               (number.find('.') != std::string::npos && number.find('e') == std::string::npos)))
    real.reset();
  if (!value && !real) fail("{} must be a whole number, not '{}'", option, text);
  if (!value && std::abs(*real) <= kLargestExact &&
      std::in_range<Whole>(static_cast<std::int64_t>(*real)))
    value = static_cast<Whole>(*real);
  if (!value || *value < low || *value > high)
    fail("{} must be between {} and {}, not {}", option, low, high, text);
  return *value;
}

}  // namespace

std::int64_t parse_whole(std::string_view option, std::string_view text, std::int64_t low,
                         std::int64_t high) {
  return whole_between(option, text, low, high);
}

std::uint64_t parse_unsigned(std::string_view option, std::string_view text) {
  return whole_between<std::uint64_t>(option, text, 0, std::numeric_limits<std::uint64_t>::max());
}

double parse_real(std::string_view option, std::string_view text) {
  const std::optional<double> value = parse_number<double>(bare(text));
  if (value && std::isfinite(*value)) return *value;
  fail("{} must be a number, not '{}'{}", option, text,
       is_one_of(',', text) ? "; write it as 0.5 or 1500, with no comma" : "");
}

}  // namespace crtr::cli

#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/fail.h"
#include "crtr/notation.h"

// Lines of numbers, as the files of job shops and tours and their plans hold them.
namespace crtr {

template <class... Args>
[[noreturn]] void fail_at(std::size_t line, fmt::format_string<Args...> format, Args&&... args) {
  throw ErrorAtLine(line, fmt::format(format, std::forward<Args>(args)...));
}

/// What follows the mark, if the line starts with #, ; or //.
std::optional<std::string_view> comment_in(std::string_view line);

/// The words before any #. Blanks and semicolons separate them, and so do commas where nothing else
/// does, so that 1,5 among other words is never taken for two numbers.
std::vector<std::string_view> words_in(std::string_view line);

/// A finite number, which may have a plus sign.
std::optional<double> real_in(std::string_view word);
/// The same if it is whole, as 12 and 12.0 are.
std::optional<int> whole_in(std::string_view word);

struct PlanWord {
  std::string_view text;
  std::size_t line = 0;
};

/// Of all lines but comments. Brackets around a list are dropped.
std::vector<PlanWord> words_in_plan(std::string_view text);

}  // namespace crtr

#include "pddl/read/mistakes.h"

#include <algorithm>

#include "core/fail.h"
#include "pddl/wording.h"

namespace crtr::pddl {
namespace {

/// A large file that has one mistake on every line is refused quickly.
constexpr std::size_t kMostRepeats = 10'000;
constexpr std::size_t kMostListedLines = 5;

}  // namespace

std::size_t Mistakes::line_of(std::size_t place) {
  if (line_starts_.empty()) line_starts_.push_back(0);
  while (line_starts_.back() <= place) {
    const std::size_t end = source_.text.find('\n', line_starts_.back());
    line_starts_.push_back(std::min(end, std::max(place, source_.text.size())) + 1);
  }
  return std::ranges::upper_bound(line_starts_, place) - line_starts_.begin();
}

void Mistakes::add(std::size_t line, const std::string& key,
                   const std::function<std::string()>& cause) {
  if (const auto known = std::ranges::find(found_, key, &Mistake::key); known != found_.end()) {
    known->lines.insert(line);
    if (++repeats_ == kMostRepeats) report(true);
    return;
  }
  if (found_.size() == kMostMistakes) report(true);
  found_.push_back({key, cause(), {line}});
}

void Mistakes::report(bool may_be_more) {
  std::ranges::stable_sort(found_, {}, [](const Mistake& each) { return *each.lines.begin(); });
  std::string text;
  for (const auto& [key, cause, lines] : found_) {
    text +=
        fmt::format("{}{}:{}: {}", text.empty() ? "" : "\n", source_.name, *lines.begin(), cause);
    std::vector<std::string> others;
    for (auto line = std::next(lines.begin()); line != lines.end(); ++line)
      others.push_back(std::to_string(*line));
    if (others.empty()) continue;
    text += fmt::format(" (also on line{} {})", others.size() > 1 ? "s" : "",
                        listed(others, kMostListedLines));
  }
  if (may_be_more) text += fmt::format("\n{}: there are more mistakes than these", source_.name);
  throw Error(text);
}

}  // namespace crtr::pddl

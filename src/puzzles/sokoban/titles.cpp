#include "puzzles/sokoban/titles.h"

#include <algorithm>
#include <utility>

#include "text/strings.h"

namespace crtr::sokoban {
namespace {

constexpr std::size_t kMostHeld = 1024;

std::string without_digits(std::string text) {
  std::erase_if(text, is_digit);
  return text;
}

}  // namespace

void Titles::add_note(std::string_view line) {
  Gap& gap = gaps_.back();
  const std::string_view words = trim(line, " \t;,'\"");
  const std::string lower = lowercase(words);
  in_solution_ = lower.starts_with("solution") || lower.starts_with("snapshot") ||
                 (in_solution_ && !lower.empty() &&
                  lower.find_first_not_of("lurd0123456789() ") == std::string::npos);
  if (trim(line, " \t,\"").empty()) ++gap.paragraph;
  const bool keyed = lower.starts_with("title:");
  const std::string_view text = keyed ? trim(words.substr(words.find(':') + 1)) : words;
  const bool is_ruler = text.find_first_not_of("-=_#*~` ") == std::string_view::npos;
  if (is_ruler || in_solution_ || (!keyed && text.find(':') != std::string_view::npos)) return;
  if (!keyed) gap.latest = trim(line).starts_with(';') ? kComment : kBare;
  const Kind kind = keyed ? kKeyed : gap.latest;
  gap.last[kind] = Title{std::string(text), gap.paragraph};
  if (!gap.first[kind]) gap.first[kind] = gap.last[kind];
}

void Titles::add_level(Instance level) {
  if (levels_.size() == kMostHeld) release(false);
  levels_.push_back(std::move(level));
  gaps_.emplace_back();
  in_solution_ = false;
}

Titles::Side Titles::side_by_spacing(std::size_t gap, const Title& title) const {
  const bool follows_board = title.paragraph == 0 && gap + released_ > 0;
  const bool leads_board = title.paragraph == gaps_[gap].paragraph && gap < levels_.size();
  if (follows_board == leads_board) return Side::unknown;
  return follows_board ? Side::below : Side::above;
}

Titles::Habit Titles::habit_of(Kind kind, bool at_end) const {
  const std::size_t count = levels_.size();
  std::size_t between = 0;
  int lead_of_above = 0;
  for (std::size_t gap = 0; gap <= count; ++gap) {
    const auto& first = gaps_[gap].first[kind];
    const auto& last = gaps_[gap].last[kind];
    if (!first || !last) continue;
    between += gap > 0 && gap < count ? 1 : 0;
    lead_of_above += side_by_spacing(gap, *last) == Side::above ? 1 : 0;
    lead_of_above -= side_by_spacing(gap, *first) == Side::below ? 1 : 0;
  }
  // With n titles for n boards, the one that is not between two says which side they are on.
  const auto& opening = gaps_[0].last[kind];
  const auto& closing = gaps_[count].first[kind];
  bool opens = opening.has_value();
  bool closes = closing.has_value();
  // Of a heading and a last title, or a first title and a footnote, only one looks like the rest.
  if (const auto& inner = gaps_[1].first[kind]; opening && closing && inner && count > 1) {
    const std::string pattern = without_digits(inner->text);
    const bool opens_alike = without_digits(opening->text) == pattern;
    const bool closes_alike = without_digits(closing->text) == pattern;
    opens = opens_alike || !closes_alike;
    closes = closes_alike || !opens_alike;
  }
  const bool regular = between + 1 == count && at_end;
  // A lone bare line under a board is a note.
  if (closes && !opens && regular && (kind != kBare || count > 1)) return {Side::below, true};
  // A collection has a "Title:" of its own, so that one never outweighs the spacing.
  if (opens && !closes && regular) return {Side::above, kind != kKeyed};
  if (kind == kBare) return {Side::above};
  if (lead_of_above != 0) return {lead_of_above > 0 ? Side::above : Side::below};
  if (opens != closes && between > 0) return {opens ? Side::above : Side::below};
  if (!opens && !closes && between == 0) return {};
  if (!at_end && opens != closes) return {opens ? Side::above : Side::below};
  return {kind == kKeyed ? Side::below : Side::above};
}

std::string_view Titles::title_at(Side side, std::size_t level, Kind kind) const {
  const std::size_t gap = side == Side::above ? level : level + 1;
  const auto& title = side == Side::above ? gaps_[gap].last[kind] : gaps_[gap].first[kind];
  if (!title) return {};
  const Habit habit = habits_[kind];
  const Side spaced = habit.firm ? Side::unknown : side_by_spacing(gap, *title);
  if ((spaced == Side::unknown ? habit.side : spaced) != side) return {};
  if (side == Side::below && kind == kBare && habit.side != side) return {};
  // A heading that stands apart, in a file whose other levels have no titles, is the collection's.
  const bool is_heading = gap + released_ == 0 && spaced == Side::unknown && levels_.size() > 1 &&
                          std::ranges::none_of(std::span(gaps_).subspan(1), [&](const Gap& other) {
                            return other.last[kind] || other.last[other.latest];
                          });
  return is_heading ? std::string_view() : title->text;
}

std::string_view Titles::name_of(std::size_t level) const {
  const Side keyed = habits_[kKeyed].side == Side::above ? Side::above : Side::below;
  const Side comment = habits_[kComment].side == Side::below ? Side::below : Side::unknown;
  const Side bare = habits_[kBare].side == Side::below ? Side::below : Side::unknown;
  for (const auto& [side, kind] : {std::pair{keyed, kKeyed},
                                   {keyed == Side::above ? Side::below : Side::above, kKeyed},
                                   {comment, kComment},
                                   {bare, kBare},
                                   {Side::above, gaps_[level].latest},
                                   {Side::above, kComment},
                                   {Side::below, kComment}}) {
    if (side == Side::unknown) continue;
    if (const auto title = title_at(side, level, kind); !title.empty()) return title;
  }
  return {};
}

void Titles::release(bool at_end) {
  if (levels_.empty()) return;
  for (const Kind kind : {kKeyed, kComment, kBare}) {
    if (habits_[kind].side == Side::unknown) habits_[kind] = habit_of(kind, at_end);
  }
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    const std::string_view name = name_of(level);
    levels_[level].name = name.empty() ? std::to_string(released_ + level + 1) : name;
  }
  released_ += levels_.size();
  gaps_.erase(gaps_.begin(), gaps_.end() - 1);
  for (Instance& level : std::exchange(levels_, {})) on_instance_(std::move(level));
}

}  // namespace crtr::sokoban

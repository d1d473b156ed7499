#include "puzzles/grid/row.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/fail.h"
#include "text/strings.h"

namespace crtr::grid {
namespace {

constexpr std::string_view kSeparators = " \t,;[](){}|/\"':";
constexpr std::size_t kNone = std::string_view::npos;
/// Those of the smallest board that is usual.
constexpr int kCellsOfABoard = 9;

bool is_symbol(char c, const GridNotation& notation) {
  return is_digit(c) || is_one_of(c, notation.zeros) || is_one_of(c, notation.ones);
}

bool has_only_cells(std::string_view text, const GridNotation& notation) {
  return std::ranges::all_of(
      text, [&](char c) { return is_symbol(c, notation) || is_one_of(c, kSeparators); });
}

/// The cells of a row of whole numbers written as real ones, as NumPy does: "1." or "1.0e+00".
std::vector<int> read_reals(const std::vector<std::string_view>& tokens) {
  std::vector<int> cells;
  for (const std::string_view token : tokens) {
    const double value = parse_number<double>(token).value_or(-1);
    const bool real = is_digit(token[0]) && token.find_first_of(".eE") != kNone;
    if (!real || value < 0 || value > 1e6 || value != std::floor(value)) return {};
    cells.push_back(static_cast<int>(value));
  }
  return cells;
}

/// "4", "4 4" or "4x4".
std::optional<BoardSize> size_in(std::string_view line) {
  const auto sides = split(line, " \t,;xX\"");
  if (sides.empty() || sides.size() > 2 || sides[0].starts_with('0')) return std::nullopt;
  const int rows = parse_number<int>(sides.front()).value_or(0);
  const int cols = parse_number<int>(sides.back()).value_or(0);
  if (std::min(rows, cols) < 1 || std::max(rows, cols) > 999) return std::nullopt;
  return BoardSize{rows, cols};
}

/// Takes off the "Monday:" of "Monday: 1 2 3 ...".
std::string_view take_label(std::string_view& line, const GridNotation& notation) {
  const std::size_t end = line.substr(0, line.find_first_of("[({")).find_last_of(":=");
  if (end == kNone || has_only_cells(line.substr(0, end), notation)) return {};
  const std::string_view label = trim(line.substr(0, end), " \t\"'");
  line.remove_prefix(end + 1);
  return label;
}

std::vector<int> parts_of(std::string_view line, bool by_character) {
  // A semicolon parts rows only where something else parts cells.
  const bool has_finer = trim(line, " \t;").find_first_of(" ,") != kNone || by_character;
  std::vector<int> parts;
  for (const std::string_view part : split(line, has_finer ? "])}|/;" : "])}|/")) {
    int cells = 0;
    for (const std::string_view token : split(part, kSeparators))
      cells += by_character ? static_cast<int>(token.size()) : 1;
    if (cells > 0) parts.push_back(cells);
  }
  return parts.size() > 1 ? parts : std::vector<int>{};
}

}  // namespace

std::string_view without_comment(std::string_view line, const GridNotation& notation) {
  line = trim(line.substr(0, line.find("//")));
  std::size_t start = line.find('#');
  // That of "Board #3" is part of a title.
  if (start != kNone && start + 1 < line.size() && is_digit(line[start + 1]) &&
      std::ranges::count_if(line.substr(0, start), is_letter) >= 3 && !is_symbol(line[0], notation))
    start = line.find('#', start + 1);
  if (start == kNone) return line;
  if (is_one_of('#', notation.ones) && std::ranges::none_of(line.substr(0, start), is_digit)) {
    if (has_only_cells(line, notation)) return line;
    // The comment starts at the last '#' before the first word, and cells come only with others.
    const auto word = std::ranges::find_if(
        line, [&](char c) { return !is_symbol(c, notation) && !is_one_of(c, kSeparators); });
    const std::string_view cells = line.substr(0, word - line.begin());
    const std::string_view before = trim(cells.substr(0, cells.rfind('#')));
    if (cells.find('#') != kNone && before.find_first_not_of("# ") != kNone) {
      start = cells.rfind('#');
      if (!is_one_of(line[start - 1], " \t")) return line;
    }
  }
  return trim(line.substr(0, start));
}

bool is_break(std::string_view line) {
  line = trim(line, " \t,;\"");
  const bool is_ruler = line.size() >= 3 && line.find_first_not_of("-=") == kNone;
  return line.empty() || line.starts_with("```") || is_ruler;
}

bool is_frame(std::string_view line) {
  return line.find("--") != kNone && line.find_first_not_of("-+|: \t") == kNone;
}

bool is_title(std::string_view line, int width, const GridNotation& notation) {
  const auto wordy = [](char c) { return (is_letter(c) && c != 'x' && c != 'X') || !is_ascii(c); };
  const auto letters = std::ranges::count_if(line, wordy);
  if (letters < 3 || 2 * letters < std::ranges::count_if(line, is_digit)) return false;
  const auto tokens = split(line, kSeparators);
  const auto is_cells = [&](std::string_view token) { return has_only_cells(token, notation); };
  const auto numbers = std::ranges::count_if(
      tokens, [](auto token) { return parse_number<int>(token).has_value(); });
  if (2 * numbers > std::ssize(tokens)) return false;

  int run = 0;
  int leading = 0;
  for (std::size_t i = 0, seen = 0; i < tokens.size(); ++i) {
    // The digits of a date or a time are no cells.
    const bool counts = is_cells(tokens[i]) && tokens[i].find('-', 1) == kNone;
    const bool by_character = notation.single_digits || tokens[i].size() > 4;
    run = counts ? run + (by_character ? static_cast<int>(tokens[i].size()) : 1) : 0;
    if (run >= kCellsOfABoard) return false;
    if (counts && seen++ == i) leading = run;
  }
  const bool starts_spaced = tokens.size() > 3 && std::all_of(&tokens[0], &tokens[3], is_cells);
  if (starts_spaced || (leading > 1 && leading == width)) return false;
  // Cells in another notation: "OOO..", "on off on" or "123456789abcdef0".
  std::set<std::string_view> symbols(tokens.begin(), tokens.end());
  if (tokens.size() > 1) return tokens.size() < 3 || symbols.size() > 2;
  symbols.clear();
  for (std::string_view rest = tokens[0]; !rest.empty();
       rest.remove_prefix(first_character(rest).size()))
    symbols.insert(first_character(rest));
  const bool is_hex = tokens[0].size() >= kCellsOfABoard &&
                      tokens[0].find_first_not_of("0123456789abcdefABCDEF_") == kNone;
  return (symbols.size() > 2 || (tokens[0].size() < 5 && std::ssize(tokens[0]) != width)) &&
         !is_hex;
}

Row read_row(std::string_view line, const GridNotation& notation) {
  Row row{.may_be_comment = line.starts_with('#')};
  row.label = take_label(line, notation);
  row.as_size = size_in(line);
  row.has_digits = std::ranges::any_of(line, is_digit);
  row.is_all_hashes = line.find_first_not_of("# ") == kNone;
  auto tokens = split(line, kSeparators);
  // The "3." of a numbered list.
  if (tokens.size() > 2 && tokens[0].size() > 1 && tokens[0].ends_with('.') &&
      !tokens[1].ends_with('.') && parse_number<int>(trim(tokens[0], ".")) &&
      tokens[1].find('.', 1) == kNone && !notation.single_digits)
    tokens[0].remove_suffix(1);
  if (tokens.size() > 1) row.cells = read_reals(tokens);
  const bool by_character = row.cells.empty() && (notation.single_digits || tokens.size() == 1);
  row.parts = parts_of(line, by_character);
  if (!row.cells.empty()) return row;
  const auto as_long = [&](std::string_view token) { return token.size() == tokens[0].size(); };
  if (by_character && tokens.size() > 1 && tokens[0].size() > 1 &&
      std::ranges::all_of(tokens, as_long))
    row.words = static_cast<int>(tokens.size());
  for (std::string_view token : tokens) {
    while (!token.empty()) {
      const std::string_view cell = by_character ? first_character(token) : token;
      token.remove_prefix(cell.size());
      std::optional<int> value = parse_number<int>(cell);
      if (cell.size() == 1 && is_one_of(cell[0], notation.zeros)) value = 0;
      if (cell.size() == 1 && is_one_of(cell[0], notation.ones)) value = 1;
      if (value.value_or(-1) < 0 && row.error.empty())
        row.error = fmt::format("'{}' is not a cell", cell.substr(0, 40));
      row.cells.push_back(value.value_or(0));
    }
  }
  return row;
}

}  // namespace crtr::grid

#include "puzzles/permutation/kaggle.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "crtr/choice.h"
#include "puzzles/permutation/json_file.h"
#include "text/csv.h"
#include "text/strings.h"

namespace crtr::perm {
namespace {

using Fields = std::vector<std::string>;

/// A CSV file whose header has puzzle_type, whichever delimiter a spreadsheet saved it with.
class Table {
 public:
  /// Only looks at the lines; `for_each_row` takes them.
  explicit Table(Lines& lines) : lines_(lines), header_(find_header(lines, {"puzzle_type"})) {}

  std::size_t column(std::string_view name) const {
    if (const auto count = std::ranges::count(header_.names, name); count != 1)
      throw Error(lines_.at(header_.line,
                            fmt::format("expected one column called {}, not {}", name, count)));
    return header_.column(name);
  }

  /// Calls `visit(lines_.taken() - 1, fields, fault)`. A row with a fault is padded to the header's
  /// length.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    const std::size_t width = header_.names.size();
    std::string header;
    while (lines_.taken() <= header_.line) header = *lines_.take();
    while (const auto line = lines_.take()) {
      if (trim(*line, " \t,;").empty() || *line == header) continue;
      Fields fields = split_fields(*line, header_.delimiter);
      while (fields.size() > width && fields.back().empty()) fields.pop_back();
      const std::string fault =
          fields.size() == width
              ? ""
              : fmt::format("this row has {} fields, and the header has {}", fields.size(), width);
      fields.resize(width);
      visit(lines_.taken() - 1, fields, fault);
    }
  }

 private:
  Lines& lines_;
  CsvHeader header_;
};

bool lists_moves(Lines& lines) { return find_header(lines, {"puzzle_type"}).has("allowed_moves"); }

/// The moves are a Python dict, and each has an inverse whose name starts with a minus.
void add_moves(std::string dict, Puzzle& puzzle) {
  std::ranges::replace(dict, '\'', '"');
  check_range("the number of moves", 2 * std::ranges::count(dict, ':'), 0, kMostMoves);
  const bool flat = std::ranges::count(dict, '{') == 1 &&
                    std::ranges::count(dict, '[') == std::ranges::count(dict, ':');
  const auto moves = flat ? nlohmann::ordered_json::parse(dict, nullptr, false) : nullptr;
  if (!moves.is_object() || moves.empty() || std::ssize(moves) != std::ranges::count(dict, ':')) {
    fail(
        "the moves must be a dict with distinct names, such as {{'f0': [1, 0, 2]}}; a spreadsheet "
        "cuts long cells short");
  }
  for (const auto& move : moves.items()) {
    puzzle.add(move.key(), whole_numbers(move.value(), move.key()));
    puzzle.add("-" + move.key(), inverse(puzzle.moves.back()));
  }
}

}  // namespace

Puzzle read_kaggle_moves(const Text& info, const std::optional<std::string>& type) {
  Lines lines(info);
  const Table table(lines);
  const std::size_t type_column = table.column("puzzle_type");
  const std::size_t moves_column = table.column("allowed_moves");
  Puzzle puzzle;
  Fields& types = puzzle.kaggle_types;
  table.for_each_row([&](std::size_t line, const Fields& fields, const std::string& fault) {
    types.push_back(fields[type_column]);
    if (type ? types.back() != *type : types.size() > 1) return;
    within(fmt::format("{}:{}", info.source, line + 1), [&] {
      if (!fault.empty()) throw Error(fault);
      if (!puzzle.moves.empty()) fail("the type {} appears twice", types.back());
      puzzle.kaggle_type = types.back();
      add_moves(fields[moves_column], puzzle);
    });
  });
  if (!type && types.size() != 1) {
    throw Error(
        info.at(0, fmt::format("there are {} puzzle types; choose one with type= or id=: {}",
                               types.size(), fmt::join(types, ", "))));
  }
  if (type)
    within(info.source, [&] {
      find_choice("type", *type, std::vector<std::string_view>(types.begin(), types.end()));
    });
  return puzzle;
}

bool is_kaggle(Lines& lines) { return find_header(lines, {"puzzle_type"}).has("puzzle_type"); }

Text kaggle_moves_file(const std::filesystem::path& path, const Text& text) {
  if (Lines lines(text); lists_moves(lines)) return text;
  return read_puzzle_text(std::filesystem::path(path).replace_filename("puzzle_info.csv"));
}

void read_kaggle_rows(Lines& lines, const std::function<void(const KaggleRow&)>& visit) {
  const Table table(lines);
  const std::size_t id = table.column("id");
  const std::size_t type = table.column("puzzle_type");
  const std::size_t goal = table.column("solution_state");
  const std::size_t start = table.column("initial_state");
  const std::size_t wildcards = table.column("num_wildcards");
  table.for_each_row([&](std::size_t line, const Fields& fields, const std::string& fault) {
    KaggleRow row{
        line, fields[id], fields[type], split_labels(fields[goal]), split_labels(fields[start]),
        0,    fault};
    const std::string_view count = fields[wildcards];
    const double number = parse_number<double>(count).value_or(-1);
    if (number >= 0 && number <= kMostPlaces && number == std::floor(number)) {
      row.wildcards = static_cast<int>(number);
    } else if (fault.empty()) {
      row.error = fmt::format("num_wildcards is '{}', not a count", count);
    }
    if (fault.empty() && row.type.empty()) row.error = "puzzle_type is empty";
    visit(row);
  });
}

Puzzle read_kaggle(const std::filesystem::path& path, const Text& text,
                   std::optional<std::string> type, const std::optional<std::string>& id) {
  Lines lines(text);
  const bool has_rows = !lists_moves(lines);
  const Text info = kaggle_moves_file(path, text);
  const auto rows_path = std::filesystem::path(path).replace_filename("puzzles.csv");
  const bool needs_rows = has_rows || id || std::filesystem::exists(rows_path);
  const Text beside = needs_rows && !has_rows ? read_puzzle_text(rows_path) : Text{};
  const Text& puzzles = has_rows ? text : beside;
  std::vector<KaggleRow> rows;
  if (Lines puzzle_lines(puzzles); needs_rows)
    read_kaggle_rows(puzzle_lines, [&](const KaggleRow& row) { rows.push_back(row); });

  auto row = id ? std::ranges::find(rows, *id, &KaggleRow::id) : rows.end();
  if (id && row == rows.end()) throw Error(puzzles.at(0, fmt::format("no row has the id {}", *id)));
  if (id && type && row->type != *type)
    throw Error(puzzles.at(row->line, fmt::format("this row is a {}, not a {}", row->type, *type)));
  if (id) type = row->type;
  if (!type && !rows.empty() &&
      std::ranges::count(rows, rows[0].type, &KaggleRow::type) == std::ssize(rows))
    type = rows[0].type;
  Puzzle puzzle = read_kaggle_moves(info, type);
  if (!id) row = std::ranges::find(rows, puzzle.kaggle_type, &KaggleRow::type);
  if (row == rows.end()) {
    puzzle.needs_goal = text.at(
        0, fmt::format("no puzzles.csv beside this file has a {}, so give its goal with goal=",
                       puzzle.kaggle_type));
    return puzzle;
  }
  if (row->goal.size() != puzzle.moves[0].size()) {
    throw Error(puzzles.at(
        row->line, !row->error.empty()
                       ? row->error
                       : fmt::format("the goal has {} labels, and the moves have {} entries",
                                     row->goal.size(), puzzle.moves[0].size())));
  }
  puzzle.goal = row->goal;
  return puzzle;
}

}  // namespace crtr::perm

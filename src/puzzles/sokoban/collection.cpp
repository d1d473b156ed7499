#include "puzzles/sokoban/collection.h"

#include <algorithm>
#include <optional>

#include "puzzles/sokoban/notation.h"
#include "puzzles/sokoban/titles.h"
#include "text/strings.h"

namespace crtr::sokoban {
namespace {

constexpr std::size_t kLongestComment = 10000;
constexpr std::size_t kMostEmptyRows = 8;
constexpr std::string_view kBoardCharacters = "# .*$@+pPbB-_\t|0123456789()";
constexpr std::size_t kNone = std::string_view::npos;

bool has(std::string_view text, std::string_view any_of) {
  return text.find_first_of(any_of) != kNone;
}

/// Less a comment, and the quotes and commas that a spreadsheet or a program's list adds.
std::string_view content_of(std::string_view line) {
  line = line.substr(0, std::min(line.find(';'), line.find("::")));
  line = line.substr(0, line.find_last_not_of(" \t,") + 1);
  const std::string_view core = trim(line);
  const bool quoted = core.size() > 1 && is_one_of(core[0], "\"'") && core.back() == core[0];
  return quoted ? core.substr(1, core.size() - 2) : line;
}

/// The symbols, if a line is a row or a faulty attempt at one, which must get an error and not pass
/// for a title. `neighbour` is the row above, or for a first row the line below.
std::optional<std::string_view> row_in(std::string_view line, std::string_view neighbour) {
  line = content_of(line);
  const std::string_view core = trim(line, " \t-_");
  if (!has(core, "#*")) return std::nullopt;
  const std::size_t foreign = line.find_first_not_of(kBoardCharacters);
  if (foreign == kNone && !is_digit(core.back())) return line;
  const auto letters = std::ranges::count_if(core, is_letter);
  const bool walled = core.front() == '#' && core.back() == '#';
  if (walled && letters < 3) return line;
  if (walled && !has(core, "@$*+")) return std::nullopt;  // Such as "## Easy set ##".

  const std::string_view before = line.substr(0, line.substr(0, foreign).rfind('#') + 1);
  if (std::ranges::count(before, '#') >= 2) {
    const bool is_heading = trim(before).find_first_not_of('#') == kNone &&
                            trim(before).size() <= 3 &&
                            (neighbour.empty() || neighbour.find("###") != kNone);
    if (is_heading) return std::nullopt;  // Such as "### Level 2".
    const std::string_view remark = line.substr(before.size());
    return is_one_of(remark[0], " \t/") && !has(remark, "$@") ? before : line;
  }
  const auto symbols = std::ranges::count_if(core, [](char c) { return is_one_of(c, "#.*$@+"); });
  const bool is_faulty = std::ranges::count(core, '#') >= 2 && has(core, "@$") &&
                         (symbols > letters || core.front() == '#');
  return is_faulty ? std::optional(line) : std::nullopt;
}

bool has_player(const std::vector<Row>& rows) {
  return std::ranges::any_of(rows, [](const Row& row) { return has(row.symbols, "@+pP"); });
}

bool is_ruler(const std::vector<Row>& rows) {
  return rows.size() == 1 && !has(rows[0].symbols, "@+pP$b|");
}

bool is_empty_row(std::string_view line) {
  line = trim(content_of(line));
  return !line.empty() && line.find_first_not_of("-_ ") == kNone;
}

class CollectionReader {
 public:
  CollectionReader(Lines& lines, const OnInstance& on_instance)
      : lines_(lines), titles_(on_instance) {}

  void read() {
    try {
      while (lines_.peek() != nullptr) read_next();
    } catch (const Error&) {
      titles_.release(false);
      throw;
    }
    titles_.release(true);
  }

 private:
  void read_next() {
    bool is_whole = false;
    if (const std::vector<Row> rows = take_board(); rows.empty()) {
      const std::string line = lines_.take().value_or("");
      titles_.add_note(line);
      if (const std::string lower = lowercase(trim(line)); lower.starts_with("comment:"))
        skip_comment(lower == "comment:");
      is_whole = trim(line).empty();
    } else if (!is_ruler(rows)) {
      titles_.add_level(level_from(rows, lines_));
      is_whole = true;
    }
    if (is_whole && lines_.pauses()) titles_.release(false);
  }

  /// The rows from `ahead` on, as far as they run together.
  std::vector<Row> peek_rows(std::size_t ahead) {
    std::vector<Row> rows;
    for (; rows.size() <= kMostRows && lines_.peek(ahead) != nullptr; ++ahead) {
      std::string_view neighbour = rows.empty() ? std::string_view() : rows.back().symbols;
      const std::string& line = *lines_.peek(ahead);
      if (rows.empty() && trim(line).starts_with("##") && !row_in(line, "") &&
          lines_.peek(ahead + 1) != nullptr)
        neighbour = *lines_.peek(ahead + 1);
      const auto symbols = row_in(line, neighbour);
      if (!symbols) break;
      rows.push_back({lines_.taken() + ahead, std::string(*symbols)});
      // A level on one line is whole, unless it ends between two rows.
      const bool is_one_line = rows.size() == 1 && has(*symbols, "|") && !symbols->ends_with('|');
      if (is_one_line && (is_level(rows) || lines_.pauses(ahead + 1))) break;
    }
    return rows;
  }

  /// Whether the rows are valid, and the last of them a wall that closes them.
  bool is_level(const std::vector<Row>& rows) const {
    const std::string& symbols = rows.back().symbols;
    return !has(symbols.substr(symbols.rfind('|')), "@+pP$b.") &&
           level_from(rows, lines_).error.empty();
  }

  std::vector<Row> take_board() {
    std::vector<Row> rows;
    for (std::vector<Row> part = peek_rows(0); !part.empty();) {
      while (lines_.taken() <= part.back().line) lines_.take();
      if (rows.size() <= kMostRows) rows.insert(rows.end(), part.begin(), part.end());
      if (part.size() > kMostRows)
        part = peek_rows(0);
      else if (has(part.back().symbols, "|"))
        break;
      else
        part = peek_past_empty_rows(rows);
    }
    return rows;
  }

  /// Dashes are an empty row of one level, or a ruler between two that each have a player.
  std::vector<Row> peek_past_empty_rows(const std::vector<Row>& above) {
    std::vector<Row> rows;
    while (rows.size() < kMostEmptyRows && lines_.peek(rows.size()) != nullptr &&
           is_empty_row(*lines_.peek(rows.size())))
      rows.push_back({lines_.taken() + rows.size(), "-"});
    if (rows.empty()) return {};
    const std::vector<Row> below = peek_rows(rows.size());
    if (below.empty() || (has_player(above) && has_player(below))) return {};
    rows.insert(rows.end(), below.begin(), below.end());
    return rows;
  }

  /// After a line that starts a comment, skips a block if "Comment-End:" closes one.
  void skip_comment(bool opens_block) {
    for (std::size_t ahead = 0; ahead < kLongestComment; ++ahead) {
      if ((!opens_block && lines_.pauses(ahead)) || lines_.peek(ahead) == nullptr) return;
      const std::string lower = lowercase(trim(*lines_.peek(ahead)).substr(0, 16));
      if (lower.starts_with("comment:")) return;
      if (!lower.starts_with("comment-end") && !lower.starts_with("comment_end")) continue;
      for (std::size_t skipped = 0; skipped <= ahead; ++skipped) lines_.take();
      return;
    }
  }

  Lines& lines_;
  Titles titles_;
};

}  // namespace

void read_collection(Lines& lines, const OnInstance& on_instance) {
  CollectionReader(lines, on_instance).read();
}

}  // namespace crtr::sokoban

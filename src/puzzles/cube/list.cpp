#include "puzzles/cube/list.h"

#include <algorithm>
#include <utility>

#include "puzzles/cube/notation.h"
#include "puzzles/cube/stickers.h"
#include "text/strings.h"

namespace crtr::cube {
namespace {

/// Enough for the rows of a 7x7x7, with empty lines between its faces.
constexpr std::size_t kMostLinesOfOne = 48;
constexpr std::size_t kLongestRow = 200;

/// Whether a line is words rather than an attempt at a cube.
bool is_title(std::string_view line) {
  Symbols distinct = symbols_of(line);
  const std::size_t count = distinct.size();
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  // Words have many letters, and facelets six, with some brackets or mistakes.
  const bool few_letters = count >= 20 && std::ranges::count_if(distinct, [](auto symbol) {
                                            return is_letter(symbol[0]);
                                          }) <= 7;
  if (few_letters && std::ranges::count_if(line, is_letter) >= 20) return false;
  if (may_hold_moves(line)) return false;
  const auto foreign =
      std::ranges::count_if(line, [](char c) { return is_one_of(c, "aceghijkmnopqstv"); });
  return foreign >= 2 && 3 * foreign >= std::ranges::count_if(line, is_letter);
}

/// A line of a frame, such as "+---+", or an empty one.
bool is_frame(std::string_view line) { return trim(line, " \t,;\"+-|").empty(); }

/// Whether they are the face U and some of the rest, which could pass for short scrambles.
bool starts_a_net(std::span<const Symbols> rows) {
  const auto is_of_one_face = [](const Symbols& row) { return row.size() == 3; };
  if (rows.size() < 5 || rows.size() > 9 || !std::ranges::all_of(rows.first(3), is_of_one_face))
    return false;
  const auto is_band = [](const Symbols& row) { return row.size() == 12; };
  return std::ranges::count_if(rows.subspan(3, std::min<std::size_t>(rows.size() - 3, 3)),
                               is_band) >= 2 &&
         (rows.size() <= 6 || is_of_one_face(rows.back()));
}

class ListReader {
 public:
  ListReader(Lines& lines, const OnInstance& on_instance)
      : lines_(lines), on_instance_(on_instance) {}

  void read() {
    while (lines_.peek() != nullptr) {
      if (!take_spread_cube()) take_line();
    }
  }

 private:
  /// Takes the next lines if together they are the facelets of one cube.
  bool take_spread_cube() {
    const std::string& first = *lines_.peek();
    if (is_frame(first)) return false;
    // The top of a net is indented, and its writer will not wait for an answer there.
    const bool is_top_of_net = first.starts_with("   ") && symbols_of(first).size() == 3;
    std::vector<Symbols> rows;
    std::size_t span = 0;  // Of the lines that are surely one cube, if perhaps a broken one.
    for (std::size_t ahead = 0; ahead < kMostLinesOfOne; ++ahead) {
      const bool is_within_net = is_top_of_net && ahead < 9;
      if (!is_within_net && lines_.pauses(ahead)) break;
      const std::string* line = lines_.peek(ahead);
      if (line == nullptr || line->size() > kLongestRow || has_marks_of_moves(*line)) break;
      if (is_frame(*line)) continue;
      rows.push_back(
          symbols_of(trim(std::string_view(*line).substr(0, line->find("//")), " \t\"")));
      if (rows.back().size() < 2 || rows.back().size() > 28) break;
      const bool is_whole = is_one_cube(rows);
      if (is_whole || starts_a_net(rows)) span = ahead + 1;
      if (is_whole) break;
    }
    if (span == 0) return false;
    add(lines_.taken(), [&] { return parse_facelets(rows); });
    for (; span > 0; --span) lines_.take();
    last_ = Last::cube;
    return true;
  }

  void take_line() {
    const std::string whole = lines_.take().value_or("");
    const Last last = std::exchange(last_, Last::other);
    if (is_frame(whole) || whole.starts_with("```")) {
      // A title that hangs under one cube, apart from the next, is not the next one's.
      if (last == Last::title_under_cube) title_.clear();
      return;
    }
    // Any six symbols may be colours, even those that start comments.
    const std::string_view bare = trim(whole, " \t\",;");
    const Symbols all = symbols_of(bare);
    const bool all_facelets = all.size() == kFacelets && std::ranges::count(all, all[0]) == 9 &&
                              std::ranges::count(all, all.back()) == 9 && !is_title(bare);
    const auto [label, line] = all_facelets ? MoveLine{"", bare} : split_move_line(whole);
    if (line.empty() && label.empty()) return;
    if (is_title(line)) {
      title_ = label.empty() ? line : bare;
      if (last != Last::other) last_ = Last::title_under_cube;
      return;
    }
    if (!label.empty()) title_ = label;
    last_ = Last::cube;
    add(lines_.taken() - 1, [text = line] {
      return looks_like_facelets(text) ? parse_facelets(symbols_of(text)) : scrambled_by(text);
    });
  }

  void add(std::size_t line, const std::function<State()>& parse) {
    ++count_;
    Instance instance{title_.empty() ? std::to_string(count_) : std::exchange(title_, "")};
    try {
      instance.problem = problem_from(parse());
    } catch (const Error& error) {
      instance.error = lines_.at(line, error.what());
    }
    on_instance_(std::move(instance));
  }

  enum class Last : std::uint8_t { other, cube, title_under_cube };

  Lines& lines_;
  const OnInstance& on_instance_;
  std::string title_;
  Last last_ = Last::other;
  std::size_t count_ = 0;
};

}  // namespace

void read_list(Lines& lines, const OnInstance& on_instance) {
  ListReader(lines, on_instance).read();
}

}  // namespace crtr::cube

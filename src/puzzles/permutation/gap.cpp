// The part of GAP's language that puzzle files use: named cycles, and a list or Group of them.
#include <algorithm>
#include <set>

#include "core/fail.h"
#include "puzzles/permutation/alike_pieces.h"
#include "text/strings.h"

namespace crtr::perm {
namespace {

constexpr std::size_t kMostTokens = 4'000'000;

struct Token {
  std::string text;
  std::size_t line = 0;
};

bool is_in_word(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '@'; }

std::vector<Token> tokens_of(const Text& text) {
  std::vector<Token> tokens;
  const bool is_transcript = std::ranges::any_of(
      text.lines, [](const std::string& line) { return trim(line).starts_with("gap>"); });
  bool continued = false;
  for (std::size_t number = 0; number < text.lines.size(); ++number) {
    std::string_view line = text.lines[number];
    line = line.substr(0, line.find('#'));
    // Between two statements, a line with no prompt that defines nothing is GAP's own answer.
    const bool between = tokens.empty() || tokens.back().text == ";";
    if (is_transcript && between && !trim(line).starts_with("gap>") &&
        line.find(":=") == std::string_view::npos)
      continue;
    // GAP wraps a long line with a backslash, even in a number.
    for (const std::string_view prompt : {"gap>", ">"}) {
      if (trim(line).starts_with(prompt)) line = trim(line).substr(prompt.size());
    }
    const bool continues = line.ends_with('\\');
    line.remove_suffix(continues ? 1 : 0);
    for (bool joins = continued; !line.empty();) {
      const std::string_view symbol = line.starts_with(":=") ? ":=" : first_character(line);
      if (joins && is_in_word(symbol[0]) && !tokens.empty() && is_in_word(tokens.back().text[0])) {
        tokens.back().text += symbol;
      } else if (!is_one_of(symbol[0], " \t")) {
        if (tokens.size() == kMostTokens)
          throw Error(text.at(
              number, fmt::format("the file is over the limit of {} symbols", kMostTokens)));
        tokens.push_back({std::string(symbol), number});
      }
      joins = is_in_word(symbol[0]);
      line.remove_prefix(symbol.size());
    }
    continued = continues;
  }
  return tokens;
}

class GapReader {
 public:
  explicit GapReader(const Text& text) : text_(text), tokens_(tokens_of(text)) {}

  Puzzle read() {
    while (next_ < tokens_.size()) {
      if (!accept(";")) read_statement();
    }
    // With no list of generators, what was passed over may have been a move.
    if (listed_.empty() && !passed_over_.empty()) throw Error(passed_over_);
    if (defined_.empty()) {
      throw Error(text_.at(0,
                           "found no puzzle: expected JSON with actions, GAP such as U:=(1,2,3);, "
                           "ksolve's sets, a KPuzzle or Kaggle's CSV"));
    }
    Puzzle puzzle{.first_label = 1};
    for (const Generator& generator : listed_.empty() ? defined_ : listed_) {
      Permutation move = identity(std::max(places_, 2));
      for (const auto& [from, to] : generator.steps) move[to] = from;
      within(fmt::format("{}:{}", text_.source, generator.line + 1),
             [&] { puzzle.add(generator.name, move); });
    }
    puzzle.goal = label_alike_pieces(alike_, puzzle.moves);
    return puzzle;
  }

 private:
  struct Generator {
    std::string name;
    std::size_t line = 0;
    std::vector<std::pair<int, int>> steps;
  };

  std::string_view peek(std::size_t ahead = 0) const {
    return next_ + ahead < tokens_.size() ? std::string_view(tokens_[next_ + ahead].text) : "";
  }
  std::size_t line() const { return tokens_[std::min(next_, tokens_.size() - 1)].line; }
  [[noreturn]] void refuse(std::string_view cause) const { throw Error(text_.at(line(), cause)); }

  bool accept(std::string_view token) {
    if (peek() != token) return false;
    ++next_;
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse(fmt::format("expected '{}', not {}", token, found()));
  }
  std::string found() const {
    return peek().empty() ? "the end of the file" : fmt::format("'{}'", peek().substr(0, 40));
  }

  void read_statement() {
    std::string name;
    if (peek(1) == ":=") {
      name = peek();
      next_ += 2;
    }
    if (name == "ip") {
      read_identical_pieces();
    } else if (starts_group() || (!name.empty() && peek() == "[" && starts_generator(1))) {
      read_group(name);
    } else if (!name.empty() && peek() == "(") {
      if (std::ranges::count(defined_, name, &Generator::name) > 0)
        refuse("two moves are called " + name);
      defined_.push_back(read_cycles(name));
    } else if (name.empty() && is_letter(peek()[0]) && peek(1) == "(") {
      // A call such as Size(G) defines nothing.
      while (!peek().empty() && peek() != ";" && peek() != ":=") ++next_;
    } else {
      pass_over(name);
    }
    if (!peek().empty()) expect(";");
  }

  bool starts_group() const {
    return peek() == "Group" || peek() == "GroupWithGenerators" || peek() == "GroupByGenerators";
  }

  bool starts_generator(std::size_t ahead) const {
    return !peek(ahead).empty() && (peek(ahead) == "(" || is_letter(peek(ahead)[0]));
  }

  /// Such as n := Size(G), or a product.
  void pass_over(const std::string& name) {
    const std::string cause =
        fmt::format("expected a move written in cycles, such as U:=(1,2,3);, not {}", found());
    if (name.empty() || std::ranges::count(defined_, name, &Generator::name) > 0) refuse(cause);
    if (passed_over_.empty()) passed_over_ = text_.at(line(), cause);
    while (!peek().empty() && peek() != ";") ++next_;
  }

  int take_point() {
    const int point = parse_number<int>(peek()).value_or(0);
    if (point < 1 || point > kMostPlaces)
      refuse(fmt::format("expected a point from 1 to {}, not {}", kMostPlaces, found()));
    ++next_;
    return point;
  }

  Generator read_cycles(std::string name) {
    if (std::ssize(defined_) == kMostMoves)
      refuse(fmt::format("the file is over the limit of {} moves", kMostMoves));
    Generator generator{std::move(name), line()};
    std::set<int> used;
    while (accept("(")) {
      std::vector<int> cycle;
      while (!accept(")")) {
        if (!cycle.empty()) expect(",");
        const int point = take_point();
        if (!used.insert(point).second)
          refuse(fmt::format("point {} appears twice in {}; cycles must be disjoint", point,
                             generator.name));
        cycle.push_back(point - 1);
        places_ = std::max(places_, point);
      }
      for (std::size_t i = 0; i < cycle.size(); ++i)
        generator.steps.emplace_back(cycle[i], cycle[(i + 1) % cycle.size()]);
    }
    return generator;
  }

  /// A list of generators says which of the named permutations are moves.
  void read_group(const std::string& name) {
    const bool call = starts_group();
    next_ += call ? 1 : 0;
    if (call) expect("(");
    if (call && !list_name_.empty() && accept(list_name_)) return close_group();
    if (!listed_.empty()) refuse("this is a second list of generators; keep one puzzle to a file");
    list_name_ = name;
    const bool list = accept("[");
    do {
      if (peek() == "(") {
        listed_.push_back(
            defined_.emplace_back(read_cycles(fmt::format("g{}", listed_.size() + 1))));
        continue;
      }
      const auto known = std::ranges::find(defined_, peek(), &Generator::name);
      if (known == defined_.end()) refuse(fmt::format("{} is not a move defined above", found()));
      if (std::ranges::count(listed_, known->name, &Generator::name) > 0)
        refuse("two moves are called " + known->name);
      listed_.push_back(*known);
      ++next_;
    } while (accept(","));
    if (list) expect("]");
    if (call) close_group();
  }

  /// The identity may follow a list.
  void close_group() {
    if (accept(",")) {
      expect("(");
      expect(")");
    }
    expect(")");
  }

  void read_identical_pieces() {
    std::set<int> used;
    alike_.clear();
    expect("[");
    while (!accept("]")) {
      if (!alike_.empty()) expect(",");
      expect("[");
      for (std::vector<int>& pieces = alike_.emplace_back(); !accept("]");) {
        if (!pieces.empty()) expect(",");
        pieces.push_back(take_point() - 1);
        if (!used.insert(pieces.back()).second)
          refuse(fmt::format("point {} appears twice in ip", pieces.back() + 1));
      }
    }
  }

  const Text& text_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  std::vector<Generator> defined_, listed_;
  std::string list_name_, passed_over_;
  std::vector<std::vector<int>> alike_;
  int places_ = 0;
};

}  // namespace

Puzzle read_gap(const Text& text) { return GapReader(text).read(); }

}  // namespace crtr::perm

#include "domains/pddl/read/syntax.h"

#include <algorithm>
#include <array>

#include "core/watch.h"
#include "domains/pddl/language.h"
#include "text/strings.h"

namespace crtr::pddl {
namespace {

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_control(char c) { return (is_ascii(c) && c < ' ') || c == 0x7f; }
bool ends_word(char c) { return c == ' ' || c == '(' || c == ')' || c == '?' || is_control(c); }

/// Throws Error for the keyword of a section or a requirement that is beyond classical planning.
void refuse_by_name(Expr place, std::string_view keyword) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 13> kRefused{{
      {":fluents", "numeric fluents other than action costs"},
      {":numeric-fluents", "numeric fluents other than action costs"},
      {":object-fluents", "object fluents"},
      {":durative-action", "durative actions"},
      {":durative-actions", "durative actions"},
      {":duration-inequalities", "durative actions"},
      {":continuous-effects", "durative actions"},
      {":timed-initial-literals", "timed initial literals"},
      {":process", "processes and events"},
      {":event", "processes and events"},
      {":preferences", "preferences"},
      {":constraints", "constraints"},
      {":probabilistic-effects", "probabilistic effects"},
  }};
  for (const auto& [refused, feature] : kRefused) {
    if (keyword == refused) place.reject("{} ({}) are not supported", feature, keyword);
  }
}

}  // namespace

std::string plain_line(std::string_view line) { return lowercase(line.substr(0, line.find(';'))); }

std::string plain_text(Lines& lines) {
  std::string text;
  std::size_t bytes = 0;
  while (const auto line = lines.take()) {
    check_stop_at(lines.taken());
    bytes += line->size() + 1;
    if (bytes > kLargestFile) {
      throw Error(lines.at(lines.taken() - 1, fmt::format("the file is over the limit of {} MB",
                                                          kLargestFile / limits::kMegabyte)));
    }
    text += plain_line(*line);
    text += '\n';
  }
  return text;
}

std::string evenly_spaced(std::string_view text) {
  std::string spaced;
  for (const std::string_view word : split(text, " \t\n\v\f\r")) {
    for (const char& c : word) {
      const bool starts_word = &c == word.data() || c == '(' || c == '?' || spaced.back() == ')';
      if (starts_word && c != ')' && !spaced.empty() && spaced.back() != '(') spaced += ' ';
      spaced += c;
    }
  }
  return spaced;
}

bool defines_domain(Lines& lines) {
  constexpr std::string_view kStart = "(define(domain";
  std::string start;
  while (start.size() < kStart.size() && lines.peek() != nullptr)
    std::ranges::remove_copy_if(plain_line(*lines.take()), std::back_inserter(start), is_blank);
  return start.starts_with(kStart);
}

Syntax::Syntax(std::string source, std::string_view text)
    : source_(std::move(source)), text_(text), nodes_(1) {
  std::vector<std::uint32_t> open;
  std::uint32_t line = 1;
  for (std::uint32_t at = 0; at < text.size();) {
    const char c = text[at++];
    const auto node = static_cast<std::uint32_t>(nodes_.size());
    if (is_blank(c)) {
      line += c == '\n' ? 1 : 0;
    } else if (is_control(c)) {
      fail("{}:{}: there is a control character here", source_, line);
    } else if (c == ')') {
      if (open.empty()) fail("{}:{}: this ')' closes no bracket", source_, line);
      nodes_[open.back()].end = node;
      open.pop_back();
    } else if (c == '(') {
      if (open.size() == kDeepestNesting)
        fail("{}:{}: brackets are nested over the limit of {}", source_, line, kDeepestNesting);
      open.push_back(node);
      nodes_.push_back({.line = line});
      check_stop_at(node / 16);
    } else {
      const std::uint32_t start = at - 1;
      while (at < text.size() && !ends_word(text[at])) ++at;
      nodes_.push_back({start, at - start, line, node + 1});
      if (c == ':' && at - start > 1) check_keyword(open);
    }
  }
  if (!open.empty()) Expr(*this, open.back()).reject("a '(' on this line is never closed");
  nodes_[0].end = nodes_.size();
}

/// Keywords stand two brackets deep, so they show a lost bracket long before the file ends.
void Syntax::check_keyword(std::span<const std::uint32_t> open) const {
  const auto node = static_cast<std::uint32_t>(nodes_.size() - 1);
  const Expr keyword(*this, node);
  if (open.size() < 2)
    keyword.reject("a '(' is missing, or there is a ')' too many, before {}", keyword.shown());
  if (open.size() == 2) return;
  const bool starts_list = open.back() == node - 1;
  Expr(*this, open[open.size() - (starts_list ? 2 : 1)])
      .reject("a '(' on this line is not closed before {} on line {}", keyword.shown(),
              nodes_[node].line);
}

std::string_view Expr::word() const {
  return syntax_->text_.substr(syntax_->nodes_[node_].start, syntax_->nodes_[node_].length);
}

std::string_view Expr::head() const {
  return syntax_->nodes_[node_].end > node_ + 1 ? Expr(*syntax_, node_ + 1).word() : "";
}

std::vector<Expr> Expr::items() const {
  if (!is_list()) reject("expected a list in brackets, not {}", shown());
  const auto& nodes = syntax_->nodes_;
  std::vector<Expr> items;
  for (std::uint32_t item = node_ + 1; item < nodes[node_].end; item = nodes[item].end)
    items.emplace_back(*syntax_, item);
  return items;
}

std::string_view Expr::name() const {
  if (is_list() || is_one_of(word()[0], "?:") || word() == "-")
    reject("expected a name, not {}", shown());
  return word();
}

std::vector<Expr> Expr::operands() const {
  std::vector<Expr> all = items();
  if (all.empty()) reject("these brackets are empty");
  all.erase(all.begin());
  return all;
}

std::vector<Expr> Expr::operands(std::size_t count) const {
  std::vector<Expr> all = operands();
  if (all.size() != count)
    reject("{} takes {}, not {}", quoted(head()), counted(count, "argument"), all.size());
  return all;
}

std::string Expr::shown() const {
  if (!is_list()) return quoted(word());
  return head().empty() ? "a list" : fmt::format("({} ...)", trim(quoted(head()), "'"));
}

std::string Expr::place() const {
  return fmt::format("{}:{}", syntax_->source_, syntax_->nodes_[node_].line);
}

Definition::Definition(const Syntax& syntax, std::string_view kind) : whole(syntax.all()) {
  const std::vector<Expr> top = whole.items();
  if (!top.empty()) whole = top[0];
  if (whole.head() == "define") sections = whole.operands();
  if (sections.empty()) whole.reject("expected (define ({} NAME) ...)", kind);
  if (top.size() > 1) top[1].reject("{} follows the end of the {}", top[1].shown(), kind);
  if (sections[0].head() != kind)
    sections[0].reject("expected ({} NAME), not {}", kind, sections[0].shown());
  name = sections[0].operands(1)[0].name();
  sections.erase(sections.begin());
}

std::vector<Expr> Definition::all(std::string_view keyword) const {
  std::vector<Expr> found = sections;
  std::erase_if(found, [&](Expr section) { return section.head() != keyword; });
  return found;
}

Expr Definition::only(std::string_view keyword) const {
  const std::vector<Expr> found = all(keyword);
  if (found.empty()) whole.reject("there is no ({} ...)", keyword);
  if (found.size() > 1) found[1].reject("this is the second ({} ...)", keyword);
  return found[0];
}

void Definition::check_sections(std::initializer_list<std::string_view> known) const {
  for (const Expr section : sections) {
    refuse_by_name(section, section.head());
    if (section.head() == ":requirements") {
      for (const Expr requirement : section.operands())
        refuse_by_name(requirement, requirement.word());
    } else if (std::ranges::count(known, section.head()) == 0) {
      section.reject("{} is not a known section", section.shown());
    }
  }
}

}  // namespace crtr::pddl

#include "pddl/read/syntax.h"

#include <algorithm>

#include "core/watch.h"
#include "pddl/wording.h"
#include "text/strings.h"

namespace crtr::pddl {
namespace {

/// Open brackets within the definition, and within one of its sections.
constexpr std::size_t kInDefinition = 1;
constexpr std::size_t kInSection = 2;

}  // namespace

Syntax::Syntax(const Source& source) : source_(source), mistakes_(source) {
  if (build()) return;
  broken_ = find_broken_sections(source, mistakes_);
  if (!broken_.empty() && build()) return;
  if (mistakes_.empty())
    mistakes_.add(mistakes_.line_of(nodes_.back().start), "the brackets near here do not match");
  mistakes_.report();
}

/// Returns false at the first sign that the brackets do not match, outside the broken sections.
bool Syntax::build() {
  const std::string_view text = source_.text;
  // Room that is not used takes no memory, while growing takes twice as much at one stroke.
  nodes_.reserve(text.size() / 2 + 1);
  nodes_.assign(1, {0, 0, true});
  open_.clear();
  auto broken = broken_.begin();
  std::size_t count = 0;
  for (Token token = token_from(text, 0); !token.text.empty();
       token = token_from(text, token.end())) {
    if (++count % 4096 == 0) check_stop();
    if (broken != broken_.end() && token.start >= broken->end) {
      close_lists(kInDefinition);
      ++broken;
    }
    const bool is_broken = broken != broken_.end() && token.start >= broken->start;
    const char first = token.text[0];
    if (first == '(') {
      open_list(token.start);
    } else if (first == ')') {
      if (open_.empty()) return false;
      if (!is_broken || open_.size() > kInSection) close_lists(open_.size() - 1);
    } else if (is_control(first)) {
      mistakes_.add(mistakes_.line_of(token.start), "there is a control character here");
    } else {
      if (is_broken && token.start == broken->start) open_list(token.start);
      if (is_broken && keyword_like(token.text) == Keyword::part_of_action) close_lists(kInSection);
      if (!is_broken && first == ':' && !is_in_place(token)) return false;
      nodes_.push_back({token.start, static_cast<std::uint32_t>(token.text.size()), false});
    }
  }
  if (broken != broken_.end()) close_lists(0);
  nodes_[0].size = nodes_.size() - 1;
  return open_.empty();
}

void Syntax::open_list(std::uint32_t start) {
  if (open_.size() == kDeepestNesting) {
    // Many lost brackets look the same, and are the likelier cause.
    if (broken_.empty()) find_broken_sections(source_, mistakes_);
    if (mistakes_.empty()) {
      mistakes_.add(mistakes_.line_of(start),
                    fmt::format("brackets are nested over the limit of {}", kDeepestNesting));
    }
    mistakes_.report();
  }
  open_.push_back(nodes_.size());
  nodes_.push_back({start, 0, true});
}

void Syntax::close_lists(std::size_t depth) {
  for (; open_.size() > depth; open_.pop_back())
    nodes_[open_.back()].size = nodes_.size() - open_.back() - 1;
}

/// Keywords stand at a known depth, so they show a lost bracket that another makes up for.
bool Syntax::is_in_place(Token keyword) const {
  const Keyword kind = keyword_of(keyword.text);
  if (kind == Keyword::none) return true;
  if (open_.size() < kInSection) return false;
  const bool starts_list = open_.back() == nodes_.size() - 1;
  if (kind == Keyword::part_of_action) return open_.size() == kInSection + (starts_list ? 1 : 0);
  return open_.size() == kInSection;
}

bool Expr::is_list() const { return syntax_->nodes_[node_].is_list; }
std::uint32_t Expr::start() const { return syntax_->nodes_[node_].start; }
Mistakes& Expr::mistakes() const { return syntax_->mistakes_; }

std::string_view Expr::word() const {
  if (is_list()) return {};
  return std::string_view(syntax_->source_.text).substr(start(), syntax_->nodes_[node_].size);
}

std::string_view Expr::head() const {
  return is_list() && syntax_->nodes_[node_].size > 0 ? Expr(*syntax_, node_ + 1).word() : "";
}

std::vector<Expr> Expr::items() const {
  if (!is_list()) reject("expected a list in brackets, not {}", shown());
  constexpr std::uint32_t kUsualItems = 8;
  const auto& nodes = syntax_->nodes_;
  std::vector<Expr> items;
  items.reserve(std::min<std::uint32_t>(nodes[node_].size, kUsualItems));
  for (std::uint32_t item = node_ + 1; item <= node_ + nodes[node_].size;
       item += 1 + (nodes[item].is_list ? nodes[item].size : 0)) {
    if (items.size() % 65536 == 65535) check_stop();
    items.emplace_back(*syntax_, item);
  }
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
    reject("{} takes {}, not {}", items()[0].shown(), counted(count, "argument"), all.size());
  return all;
}

std::string Expr::spelling(std::string_view part) const {
  if (part.empty()) return "";
  return syntax_->source_.spelling(part.data() - syntax_->source_.text.data(), part.size());
}

std::string Expr::shown() const {
  if (!is_list()) return in_quotes(spelling());
  return head().empty() ? "a list"
                        : fmt::format("({} ...)", trim(in_quotes(spelling(head())), "'"));
}

bool Expr::is_doubtful() const {
  const auto after = std::ranges::upper_bound(syntax_->broken_, start(), {}, &BrokenSection::end);
  return after != syntax_->broken_.end() && after->start <= start();
}

void Expr::note_unknown(std::string_view kind, std::string_view part,
                        const std::function<std::string()>& hint) const {
  if (mistakes().excuses(part)) return;
  // Among broken brackets a word may be in the wrong place, but a slip is still a slip.
  if (is_doubtful() && !hint().starts_with("; did you mean")) return mistakes().excuse(part);
  mistakes().add(line(), fmt::format("{} {}", kind, part), [&] {
    return fmt::format("the {} {} is not declared{}", kind, in_quotes(spelling(part)), hint());
  });
}

}  // namespace crtr::pddl

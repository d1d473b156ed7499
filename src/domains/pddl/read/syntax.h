#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.h"
#include "crtr/text.h"

// Words and brackets, before they mean anything.
namespace crtr::pddl {

/// In lower case and without its comment.
std::string plain_line(std::string_view line);
/// The same for all that is left of `lines`. They keep their numbers.
std::string plain_text(Lines& lines);
/// Such a text on one line, which is the same however its author laid it out.
std::string evenly_spaced(std::string_view text);
/// Whether a file starts as a domain does.
bool defines_domain(Lines& lines);

class Syntax;

/// A word, or a list in brackets. Its Syntax must outlive it.
class Expr {
 public:
  Expr(const Syntax& syntax, std::uint32_t node) : syntax_(&syntax), node_(node) {}

  bool is_list() const { return word().empty(); }
  /// Empty for a list.
  std::string_view word() const;
  /// The word that a list starts with, if it does.
  std::string_view head() const;
  /// These throw Error unless it is a list, or a word that is neither a variable nor a keyword.
  std::vector<Expr> items() const;
  std::string_view name() const;
  /// The items after the head. Throws Error unless there are `count`.
  std::vector<Expr> operands(std::size_t count) const;
  std::vector<Expr> operands() const;

  /// For a message: the word in quotes, or the start of the list.
  std::string shown() const;
  /// "file:line"
  std::string place() const;
  template <class... Args>
  [[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) const {
    fail("{}: {}", place(), fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  const Syntax* syntax_;
  std::uint32_t node_;
};

class Syntax {
 public:
  /// `text` is from `plain_text`, and must outlive this. Throws Error unless the brackets match.
  Syntax(std::string source, std::string_view text);
  Syntax(const Syntax&) = delete;
  Syntax& operator=(const Syntax&) = delete;

  /// As if the whole text stood in brackets.
  Expr all() const { return {*this, 0}; }

 private:
  friend class Expr;

  struct Node {
    std::uint32_t start = 0, length = 0;  ///< Of a word, in the text.
    std::uint32_t line = 1;
    std::uint32_t end = 0;  ///< The first node that is not inside this one.
  };

  void check_keyword(std::span<const std::uint32_t> open) const;

  std::string source_;
  std::string_view text_;
  std::vector<Node> nodes_;
};

/// The name and the sections of "(define (KIND name) ...)", which must be all that a file holds.
struct Definition {
  Definition(const Syntax& syntax, std::string_view kind);

  /// Those with this keyword.
  std::vector<Expr> all(std::string_view keyword) const;
  /// Throws Error unless there is exactly one.
  Expr only(std::string_view keyword) const;
  /// Throws Error for a section that is not among `known`, and for a requirement that is refused.
  void check_sections(std::initializer_list<std::string_view> known) const;

  Expr whole;
  std::string name;
  std::vector<Expr> sections;
};

}  // namespace crtr::pddl

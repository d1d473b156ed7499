#pragma once

#include <span>

#include "core/fail.h"
#include "pddl/read/brackets.h"

// Words and brackets, before they mean anything.
namespace crtr::pddl {

class Syntax;

/// A word, or a list in brackets. Its Syntax must outlive it.
class Expr {
 public:
  Expr(Syntax& syntax, std::uint32_t node) : syntax_(&syntax), node_(node) {}

  bool is_list() const;
  /// Empty for a list.
  std::string_view word() const;
  /// The word that a list starts with, if it does.
  std::string_view head() const;
  /// These reject it unless it is a list, or a word that is neither a variable nor a keyword.
  std::vector<Expr> items() const;
  std::string_view name() const;
  /// The items after the head. Rejects it unless there are `count`.
  std::vector<Expr> operands(std::size_t count) const;
  std::vector<Expr> operands() const;

  /// A part of the word, as the file has it.
  std::string spelling(std::string_view part) const;
  std::string spelling() const { return spelling(word()); }
  /// For a message: the word in quotes, or the start of the list.
  std::string shown() const;
  std::size_t line() const { return mistakes().line_of(start()); }
  Mistakes& mistakes() const;
  /// Whether the brackets of its section do not match. Its shape then says nothing.
  bool is_doubtful() const;

  /// Notes a mistake here, unless it is doubtful.
  template <class... Args>
  void note(fmt::format_string<Args...> format, Args&&... args) const {
    if (!is_doubtful()) mistakes().add(line(), fmt::format(format, std::forward<Args>(args)...));
  }
  /// Notes it, and throws Skipped.
  template <class... Args>
  [[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) const {
    note(format, std::forward<Args>(args)...);
    throw Skipped{};
  }
  /// Notes it and reports all so far, since the rest of the file could only be misunderstood.
  template <class... Args>
  [[noreturn]] void give_up(fmt::format_string<Args...> format, Args&&... args) const {
    mistakes().add(line(), fmt::format(format, std::forward<Args>(args)...));
    mistakes().report();
  }
  /// Notes that this word, or a part of it, is no `kind` of name that was declared. `hint` gives
  /// the end of the message.
  void note_unknown(std::string_view kind, std::string_view part,
                    const std::function<std::string()>& hint) const;

 private:
  std::uint32_t start() const;

  Syntax* syntax_;
  std::uint32_t node_;
};

class Syntax {
 public:
  /// `source` must outlive it. Brackets that do not match are noted, and mended as well as may be.
  explicit Syntax(const Source& source);
  Syntax(const Syntax&) = delete;
  Syntax& operator=(const Syntax&) = delete;

  /// As if the whole text stood in brackets.
  Expr all() { return {*this, 0}; }
  Mistakes& mistakes() { return mistakes_; }

 private:
  friend class Expr;

  struct Node {
    std::uint32_t start;      ///< In the text.
    std::uint32_t size : 31;  ///< A word's characters, or all the nodes in a list.
    bool is_list : 1;
  };

  bool build();
  void open_list(std::uint32_t start);
  void close_lists(std::size_t depth);
  bool is_in_place(Token keyword) const;

  const Source& source_;
  Mistakes mistakes_;
  std::vector<BrokenSection> broken_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> open_;
};

}  // namespace crtr::pddl

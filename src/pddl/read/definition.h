#pragma once

#include "pddl/read/syntax.h"
#include "pddl/wording.h"

namespace crtr::pddl {

/// The name and the sections of "(define (KIND name) ...)", which must be all that a file holds.
class Definition {
 public:
  /// Notes each section that is not among `known`. One that is only misspelt is kept.
  Definition(Syntax& syntax, std::string_view kind, const Names& known);

  Expr whole() const { return whole_; }
  const std::string& name() const { return name_; }
  /// The sections with this keyword.
  std::vector<Expr> all(std::string_view keyword) const;
  /// Rejects it unless there is one, and notes a second.
  Expr only(std::string_view keyword) const;

 private:
  void add_section(Expr section, const Names& known);

  Expr whole_;
  std::string name_;
  std::vector<std::pair<std::string_view, Expr>> sections_;
  bool has_unknown_section_ = false;
};

/// The one of `known` that `word` is, or is a slip for, which is then noted.
std::optional<std::string_view> read_keyword(Expr word, const Names& known);
/// Nothing more is said about any name in it.
void excuse_names(Expr expr);

}  // namespace crtr::pddl

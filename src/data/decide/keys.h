#pragma once

#include "data/decide/cut.h"

namespace crtr::data {

/// A word of `--keys` or `--ignore`: a member's name, the end of that after a slash, a group, or a
/// beginning and a star. `[3]` or `[3:7]` may follow. The file's name for a value may stand in the
/// brackets, or alone.
struct Key {
  Key(const Part& part, const std::string& text);

  bool names(const Member& member) const;

  /// Whether it is about only some of a member's values.
  bool is_partial() const { return values || !value_name.empty(); }
  /// Of a member that it names.
  bool names_value(const Member& member, std::size_t index) const;

  std::string name;  ///< Empty if a value's name stands alone.
  std::string value_name;
  const Member* exact = nullptr;
  std::optional<std::pair<std::size_t, std::size_t>> values;  ///< The first, and one past the last.
};

/// Throws Error if there are none.
Members members_named(const Part& part, const std::string& text);

/// Notes which words of `--ignore` name nothing in any part.
class IgnoredNames {
 public:
  explicit IgnoredNames(std::vector<std::string> words) : unmatched_(std::move(words)) {}

  void look_in(const Part& part);
  /// Throws Error for the first. What readers left out, such as videos, may be named too.
  void check(const Decision& decision);

 private:
  std::vector<std::string> unmatched_;
  std::set<std::string> known_;
  bool of_table_ = false;
};

/// Whether `--ignore` takes the whole of it.
bool is_ignored(const Part& part, const Member& member, const Choices& choices);

}  // namespace crtr::data

#pragma once

#include "data/decide/cut.h"

namespace crtr::data {

/// A word of `--keys` or `--ignore`: a member's name, the end of that after a slash, a group, or a
/// beginning and a star. `[3]` or `[3:7]` may follow.
struct Key {
  Key(const Part& part, const std::string& text);

  bool names(const Member& member) const;
  bool is_exactly(const Member& member) const { return &member == exact; }

  std::string name;
  const Member* exact = nullptr;
  std::optional<std::pair<std::size_t, std::size_t>> values;  ///< The first, and one past the last.
};

/// Throws Error if there are none.
Members members_named(const Part& part, const std::string& text);

/// Whether `--ignore` takes the whole of it.
bool is_ignored(const Part& part, const Member& member, const DataChoices& choices);

}  // namespace crtr::data

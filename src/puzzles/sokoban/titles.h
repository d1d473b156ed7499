#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crtr/domain.h"

namespace crtr::sokoban {

/// Names levels by the lines between them. Some files put a title above its board and others
/// below, so levels are held back until the file has shown its habit.
class Titles {
 public:
  explicit Titles(const OnInstance& on_instance) : on_instance_(on_instance) {}

  /// Any line that is no row of a board.
  void add_note(std::string_view line);
  void add_level(Instance level);
  /// Hands over the levels that are held. Lines that come later cannot name them.
  void release(bool at_end);

 private:
  /// "Title: Porch", "; Porch" and "Porch".
  enum Kind : std::uint8_t { kKeyed, kComment, kBare, kKinds };
  enum class Side : std::uint8_t { unknown, above, below };

  struct Title {
    std::string text;
    std::size_t paragraph = 0;  ///< Empty lines before it in its gap.
  };

  /// What lies between two boards. Only a kind's first and last lines can be titles.
  struct Gap {
    std::array<std::optional<Title>, kKinds> first, last;
    std::size_t paragraph = 0;
    Kind latest = kComment;  ///< Of the last comment or bare line.
  };

  struct Habit {
    Side side = Side::unknown;
    bool firm = false;  ///< Every level has a title there, whichever board it is nearer to.
  };

  Habit habit_of(Kind kind, bool at_end) const;
  /// Where a title lies from its own board, if empty lines part it from only one of the two.
  Side side_by_spacing(std::size_t gap, const Title& title) const;
  std::string_view title_at(Side side, std::size_t level, Kind kind) const;
  std::string_view name_of(std::size_t level) const;

  const OnInstance& on_instance_;
  std::vector<Instance> levels_;
  std::vector<Gap> gaps_{1};  ///< One before each level, and one after the last.
  std::array<Habit, kKinds> habits_{};
  std::size_t released_ = 0;
  bool in_solution_ = false;
};

}  // namespace crtr::sokoban

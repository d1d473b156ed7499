#pragma once

#include <string>
#include <string_view>

namespace crtr {

/// Gives UTF-8 "\n" line ends and plain spaces, and drops the marks that no editor shows.
class Cleaner {
 public:
  /// Appends to `text`. A piece holds whole characters.
  void clean(std::string_view piece, std::string& text);

 private:
  void append(std::string_view character, std::string& text);

  /// Held back, since what follows them says how many line ends they are.
  std::size_t returns_ = 0;
};

}  // namespace crtr

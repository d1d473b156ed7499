#pragma once

#include <memory>
#include <string>
#include <string_view>

struct UConverter;

namespace crtr {

/// Turns text into valid and clean UTF-8. A byte-order mark names the encoding, which is otherwise
/// UTF-8, with Windows-1252 for the bytes that are not valid in that.
class Decoder {
 public:
  /// Appends to `text`. Part of a character may be held back, unless the piece is the `last`.
  void decode(std::string_view piece, bool last, std::string& text);

 private:
  /// Gives "\n" line ends and plain spaces, and drops the marks that no editor shows.
  void clean(std::string_view piece, std::string& text);
  void append(std::string_view character, std::string& text);

  std::shared_ptr<UConverter> from_;
  std::shared_ptr<UConverter> to_;
  /// Held back, since what follows them says how many line ends they are.
  std::size_t returns_ = 0;
};

std::string to_plain_utf8(std::string_view bytes);

}  // namespace crtr

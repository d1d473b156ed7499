#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace crtr {

/// Turns UTF-8, UTF-16 or Latin-1 into valid UTF-8 with "\n" line ends and plain spaces. The result
/// does not depend on where the input is cut into pieces.
class Decoder {
 public:
  /// Appends to `text`. Part of a character may be held back, unless the piece is the `last`.
  void decode(std::string_view piece, bool last, std::string& text);

 private:
  enum class Encoding : std::uint8_t { unknown, bytes, little_utf16, big_utf16 };

  char32_t take_utf16(std::string_view& bytes) const;
  void append(char32_t character, std::string& text);

  Encoding encoding_ = Encoding::unknown;
  std::string held_;
  std::size_t returns_ = 0;
};

std::string to_plain_utf8(std::string_view bytes);

}  // namespace crtr

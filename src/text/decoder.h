#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "text/cleaner.h"

struct magic_set;
struct UConverter;

namespace crtr {

/// Turns UTF-8, Windows-1252, or UTF-16 with its byte-order mark into valid and clean UTF-8.
/// libmagic tells the encoding, from the first piece that is more than ASCII, and ICU decodes it.
class Decoder {
 public:
  /// Appends to `text`. Part of a character may be held back, unless the piece is the `last`.
  void decode(std::string_view piece, bool last, std::string& text);

 private:
  void tell_encoding(std::string_view bytes);
  void convert(std::string_view bytes, bool last, std::string& text);

  std::shared_ptr<magic_set> detector_;
  std::shared_ptr<UConverter> converter_;
  bool settled_ = false;
  std::string held_;
  Cleaner cleaner_;
};

std::string to_plain_utf8(std::string_view bytes);

}  // namespace crtr

#include "text/cleaner.h"

#include <algorithm>
#include <utility>

#include "text/strings.h"

namespace crtr {
namespace {

constexpr std::size_t kMostReturnsInOneEnd = 4096;

bool is_plain(char c) { return is_ascii(c) && c != '\r' && c != 0x1a; }

/// A byte-order mark, a space of no width, or the end-of-file mark of DOS.
bool is_invisible(std::string_view character) {
  return character == "\ufeff" || character == "\u200b" || character == "\x1a";
}

bool is_space(std::string_view character) {
  return character == "\u00a0" || character == "\u202f" || character == "\u3000" ||
         (character >= "\u2000" && character <= "\u200a");
}

}  // namespace

void Cleaner::clean(std::string_view piece, std::string& text) {
  while (!piece.empty()) {
    if (returns_ > 0 || !is_plain(piece[0])) {
      const std::string_view character = first_character(piece);
      append(character, text);
      piece.remove_prefix(character.size());
    } else {
      const std::size_t plain =
          std::ranges::find_if_not(piece, [](char c) { return is_plain(c); }) - piece.begin();
      text += piece.substr(0, plain);
      piece.remove_prefix(plain);
    }
  }
}

void Cleaner::append(std::string_view character, std::string& text) {
  // A run of CR before LF is one line end; alone, each is one.
  if (character == "\r") {
    if (++returns_ > kMostReturnsInOneEnd) text.append(std::exchange(returns_, 0), '\n');
    return;
  }
  if (character != "\n") text.append(returns_, '\n');
  returns_ = 0;
  if (!is_invisible(character)) text += is_space(character) ? " " : character;
}

}  // namespace crtr

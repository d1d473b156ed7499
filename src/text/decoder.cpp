#include "text/decoder.h"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/fail.h"
#include "text/strings.h"

// No encoding is guessed: detectors expect prose, and take a line of moves for UTF-16 or Czech.
namespace crtr {
namespace {

/// ICU calls it for bytes that are not UTF-8.
void read_as_windows_1252(const void* /*context*/, UConverterToUnicodeArgs* out, const char* bytes,
                          std::int32_t count, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  thread_local const std::shared_ptr<UConverter> windows(ucnv_open("windows-1252", status),
                                                         ucnv_close);
  std::array<char16_t, 8> units{};
  count = ucnv_toUChars(windows.get(), units.data(), units.size(), bytes, count, status);
  ucnv_cbToUWriteUChars(out, units.data(), count, 0, status);
}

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

void Decoder::decode(std::string_view piece, bool last, std::string& text) {
  const char* source = piece.empty() ? "" : std::to_address(piece.begin());
  UErrorCode status = U_ZERO_ERROR;
  if (!from_) {
    const char* marked = ucnv_detectUnicodeSignature(
        source, static_cast<std::int32_t>(piece.size()), nullptr, &status);
    // Only UTF-16 and UTF-32 have a byte order. The mark of UTF-7 is plain ASCII.
    const bool is_wide = marked != nullptr && std::string_view(marked).ends_with('E');
    from_.reset(ucnv_open(is_wide ? marked : "UTF-8", &status), ucnv_close);
    to_.reset(ucnv_open("UTF-8", &status), ucnv_close);
    if (!is_wide)
      ucnv_setToUCallBack(from_.get(), read_as_windows_1252, nullptr, nullptr, nullptr, &status);
  }
  // A byte gives at most three, and ICU holds back at most four.
  std::string utf8(3 * (piece.size() + 4), '\0');
  char* end = utf8.data();
  std::array<char16_t, 1024> pivot{};
  char16_t* taken = pivot.data();
  char16_t* filled = pivot.data();
  ucnv_convertEx(to_.get(), from_.get(), &end, std::to_address(utf8.end()), &source,
                 source + piece.size(), pivot.data(), &taken, &filled, std::to_address(pivot.end()),
                 0, static_cast<UBool>(last), &status);
  if (U_FAILURE(status) != 0) fail("cannot decode the text: {}", u_errorName(status));
  clean({utf8.data(), end}, text);
}

void Decoder::clean(std::string_view piece, std::string& text) {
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

void Decoder::append(std::string_view character, std::string& text) {
  // A run of CR before LF is one line end; alone, each is one.
  if (character == "\r") {
    if (++returns_ > kMostReturnsInOneEnd) text.append(std::exchange(returns_, 0), '\n');
    return;
  }
  if (character != "\n") text.append(returns_, '\n');
  returns_ = 0;
  if (!is_invisible(character)) text += is_space(character) ? " " : character;
}

std::string to_plain_utf8(std::string_view bytes) {
  std::string text;
  Decoder().decode(bytes, true, text);
  return text;
}

}  // namespace crtr

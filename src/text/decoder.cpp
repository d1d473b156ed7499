#include "text/decoder.h"

#include <magic.h>
#include <unicode/ucnv.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "text/strings.h"

// Not ICU's own detector, nor uchardet: they weigh letters as if the text were prose, and take a
// line of moves for UTF-16 or Czech. libmagic asks only which encoding the bytes are valid in.
namespace crtr {
namespace {

/// libmagic looks at only so much at a time.
constexpr std::size_t kLongestPiece = 1 << 14;

struct Encoding {
  std::string_view label;  ///< libmagic's.
  const char* name;        ///< ICU's.
  bool settles;            ///< Whether the rest of the text must be in it too.
};

/// As on the web, ASCII and Latin-1 stand for Windows-1252, which holds both. The first row is for
/// every other label, which comes of control characters or of too few bytes.
constexpr std::array kEncodings{
    Encoding{"binary", "UTF-8", false},
    Encoding{"us-ascii", "windows-1252", false},
    Encoding{"iso-8859-1", "windows-1252", true},
    Encoding{"unknown-8bit", "windows-1252", true},
    Encoding{"utf-8", "UTF-8", true},
    Encoding{"utf-16le", "UTF-16LE", true},
    Encoding{"utf-16be", "UTF-16BE", true},
    Encoding{"utf-32le", "UTF-32LE", true},
    Encoding{"utf-32be", "UTF-32BE", true},
};

std::shared_ptr<magic_set> open_detector() {
  constexpr int kOnlyEncoding =
      MAGIC_MIME_ENCODING |
      ((MAGIC_NO_CHECK_BUILTIN | MAGIC_NO_CHECK_SOFT) & ~MAGIC_NO_CHECK_ENCODING);
  std::shared_ptr<magic_set> detector(magic_open(kOnlyEncoding), magic_close);
  // Encodings need none of its list of file types.
  if (!detector || magic_load(detector.get(), "/dev/null") != 0) fail("cannot start libmagic");
  return detector;
}

void check(UErrorCode status) {
  if (U_FAILURE(status) != 0) fail("cannot decode the text: {}", u_errorName(status));
}

/// Up to the last ASCII byte, since the detector must not see half a character.
std::size_t whole_characters(std::string_view bytes) {
  const auto last = std::find_if(bytes.rbegin(), bytes.rend(), is_ascii);
  return last == bytes.rend() ? bytes.size() : bytes.rend() - last;
}

}  // namespace

void Decoder::decode(std::string_view piece, bool last, std::string& text) {
  for (; piece.size() > kLongestPiece; piece.remove_prefix(kLongestPiece))
    decode(piece.substr(0, kLongestPiece), false, text);
  std::string_view bytes = held_.append(piece);
  if (!settled_) {
    if (!last) bytes = bytes.substr(0, whole_characters(bytes));
    tell_encoding(bytes);
  }
  convert(bytes, last, text);
  held_.erase(0, bytes.size());
}

void Decoder::tell_encoding(std::string_view bytes) {
  if (!detector_) detector_ = open_detector();
  const char* label = magic_buffer(detector_.get(), std::to_address(bytes.begin()), bytes.size());
  if (label == nullptr) fail("cannot tell the text's encoding: {}", magic_error(detector_.get()));
  const auto* const found = std::ranges::find(kEncodings, label, &Encoding::label);
  const Encoding& encoding = found == kEncodings.end() ? kEncodings[0] : *found;
  UErrorCode status = U_ZERO_ERROR;
  converter_.reset(ucnv_open(encoding.name, &status), ucnv_close);
  check(status);
  settled_ = encoding.settles;
}

void Decoder::convert(std::string_view bytes, bool last, std::string& text) {
  constexpr std::size_t kMostHeldByIcu = 4;
  constexpr std::size_t kMostBytesOfUnit = 3;
  std::u16string units(bytes.size() + kMostHeldByIcu, u'\0');
  char16_t* end = units.data();
  const char* source = std::to_address(bytes.begin());
  UErrorCode status = U_ZERO_ERROR;
  ucnv_toUnicode(converter_.get(), &end, std::to_address(units.end()), &source,
                 std::to_address(bytes.end()), nullptr, static_cast<UBool>(last), &status);
  const auto count = static_cast<std::int32_t>(end - units.data());
  std::string utf8(kMostBytesOfUnit * count, '\0');
  std::int32_t size = 0;
  u_strToUTF8WithSub(utf8.data(), static_cast<std::int32_t>(utf8.size()), &size, units.data(),
                     count, U'\ufffd', nullptr, &status);
  check(status);
  cleaner_.clean(std::string_view(utf8).substr(0, size), text);
}

std::string to_plain_utf8(std::string_view bytes) {
  std::string text;
  Decoder().decode(bytes, true, text);
  return text;
}

}  // namespace crtr

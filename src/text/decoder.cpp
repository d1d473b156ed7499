#include "text/decoder.h"

#include <algorithm>
#include <utility>

#include "text/strings.h"

namespace crtr {
namespace {

constexpr char32_t kReplacement = 0xfffd;
constexpr std::size_t kLongestCharacter = 4;
constexpr std::size_t kMostReturnsInOneEnd = 4096;

char32_t from_windows_1252(unsigned char byte) {
  if (byte == 0x91 || byte == 0x92) return 0x2018 + (byte - 0x91);  // Curly primes.
  return byte;
}

/// UTF-8 where it is well formed, and otherwise Latin-1.
char32_t take_utf8(std::string_view& bytes) {
  const std::size_t length = first_character(bytes).size();
  const auto lead = static_cast<unsigned char>(bytes[0]);
  char32_t character = length == 1 ? from_windows_1252(lead) : lead & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i)
    character = (character << 6) | (static_cast<unsigned char>(bytes[i]) & 0x3fU);
  bytes.remove_prefix(length);
  return character;
}

void append_utf8(char32_t character, std::string& text) {
  if (character >> 11 == 0x1b || character > 0x10ffff) character = kReplacement;
  if (character < 0x80) {
    text += static_cast<char>(character);
    return;
  }
  const int following = 1 + (character >= 0x800 ? 1 : 0) + (character >= 0x10000 ? 1 : 0);
  text += static_cast<char>((0xff80U >> following) | (character >> (6 * following)));
  for (int i = following - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | ((character >> (6 * i)) & 0x3f));
  }
}

bool is_plain(char c) { return is_ascii(c) && c != '\r' && c != 0x1a; }

}  // namespace

void Decoder::decode(std::string_view piece, bool last, std::string& text) {
  std::string_view bytes = held_.append(piece);
  if (encoding_ == Encoding::unknown && (last || bytes.size() >= 2)) {
    const bool wide = bytes.size() >= 2 && (bytes[0] == '\0') != (bytes[1] == '\0');
    encoding_ = Encoding::bytes;
    if (wide || bytes.starts_with("\xff\xfe")) encoding_ = Encoding::little_utf16;
    if ((wide && bytes[0] == '\0') || bytes.starts_with("\xfe\xff"))
      encoding_ = Encoding::big_utf16;
  }
  const std::size_t shortest = encoding_ == Encoding::bytes ? 1 : 2;
  while (bytes.size() >= (last ? shortest : kLongestCharacter)) {
    if (encoding_ != Encoding::bytes) {
      append(take_utf16(bytes), text);
    } else if (returns_ > 0 || !is_plain(bytes[0])) {
      append(take_utf8(bytes), text);
    } else {
      const std::size_t plain =
          std::ranges::find_if_not(bytes, [](char c) { return is_plain(c); }) - bytes.begin();
      text += bytes.substr(0, plain);
      bytes.remove_prefix(plain);
    }
  }
  held_.erase(0, held_.size() - bytes.size());
}

char32_t Decoder::take_utf16(std::string_view& bytes) const {
  const std::size_t high = encoding_ == Encoding::big_utf16 ? 0 : 1;
  const auto next_unit = [&]() -> char32_t {
    return (static_cast<unsigned char>(bytes[high]) << 8) |
           static_cast<unsigned char>(bytes[1 - high]);
  };
  const char32_t first = next_unit();
  bytes.remove_prefix(2);
  if (first >> 10 != 0x36 || bytes.size() < 2 || next_unit() >> 10 != 0x37) return first;
  const char32_t second = next_unit();
  bytes.remove_prefix(2);
  return 0x10000 + ((first & 0x3ff) << 10) + (second & 0x3ff);
}

void Decoder::append(char32_t character, std::string& text) {
  // A run of CR before LF is one line end; alone, each is one.
  if (character == U'\r') {
    if (++returns_ > kMostReturnsInOneEnd) text.append(std::exchange(returns_, 0), '\n');
    return;
  }
  if (character != U'\n') text.append(returns_, '\n');
  returns_ = 0;
  const bool invisible = character == 0xfeff || character == 0x200b || character == 0x1a;
  const bool space = character == 0xa0 || character == 0x202f || character == 0x3000 ||
                     (character >= 0x2000 && character <= 0x200a);
  if (!invisible) append_utf8(space ? U' ' : character, text);
}

std::string to_plain_utf8(std::string_view bytes) {
  std::string text;
  Decoder().decode(bytes, true, text);
  return text;
}

}  // namespace crtr

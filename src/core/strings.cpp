#include "core/strings.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "core/fail.h"

namespace crtr {
namespace {

constexpr char32_t kReplacement = 0xfffd;

/// The length of the well-formed UTF-8 character at the start of `text`, or 0.
std::size_t utf8_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = 2 + (lead >= 0xe0 ? 1 : 0) + (lead >= 0xf0 ? 1 : 0);
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return 0;
  const auto follows = [](char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; };
  return std::ranges::all_of(text.substr(1, length - 1), follows) ? length : 0;
}

char32_t from_windows_1252(unsigned char byte) {
  if (byte == 0x91 || byte == 0x92) return 0x2018 + (byte - 0x91);  // Curly primes.
  return byte;
}

std::u32string decode_bytes(std::string_view bytes) {
  std::u32string characters;
  while (!bytes.empty()) {
    const std::size_t length = utf8_length(bytes);
    const auto lead = static_cast<unsigned char>(bytes[0]);
    char32_t character = length <= 1 ? from_windows_1252(lead) : lead & (0x7fU >> length);
    for (std::size_t i = 1; i < length; ++i) {
      character = (character << 6) | (static_cast<unsigned char>(bytes[i]) & 0x3fU);
    }
    characters += character;
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return characters;
}

std::u32string decode_utf16(std::string_view bytes, bool big_endian) {
  std::u32string characters;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const char32_t high = static_cast<unsigned char>(bytes[big_endian ? i : i + 1]);
    const char32_t unit = (high << 8) | static_cast<unsigned char>(bytes[big_endian ? i + 1 : i]);
    if (unit >> 10 == 0x37 && !characters.empty() && characters.back() >> 10 == 0x36) {
      characters.back() = 0x10000 + ((characters.back() & 0x3ff) << 10) + (unit & 0x3ff);
    } else {
      characters += unit;
    }
  }
  return characters;
}

std::u32string decode(std::string_view bytes) {
  const bool wide = bytes.size() >= 2 && (bytes[0] == '\0') != (bytes[1] == '\0');
  if (bytes.starts_with("\xff\xfe")) return decode_utf16(bytes, false);
  if (bytes.starts_with("\xfe\xff")) return decode_utf16(bytes, true);
  return wide ? decode_utf16(bytes, bytes[0] == '\0') : decode_bytes(bytes);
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

}  // namespace

std::string_view trim(std::string_view text, std::string_view blanks) {
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (is_letter(c)) c |= 0x20;
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::vector<std::string> split_fields(std::string_view line, char delimiter) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == delimiter && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += c;
    }
  }
  for (std::string& field : fields) field = std::string(trim(field, " \t'"));
  return fields;
}

std::string_view first_character(std::string_view text) {
  return text.empty() ? text : text.substr(0, std::max<std::size_t>(1, utf8_length(text)));
}

std::string to_plain_utf8(std::string_view bytes) {
  const std::u32string characters = decode(bytes);
  std::string text;
  std::size_t returns = 0;  // Any run of CR before LF is one line end; alone, each is one.
  for (const char32_t character : characters) {
    if (character == U'\r') {
      ++returns;
      continue;
    }
    if (character != U'\n') text.append(returns, '\n');
    returns = 0;
    const bool invisible = character == 0xfeff || character == 0x200b || character == 0x1a;
    const bool space = character == 0xa0 || character == 0x202f || character == 0x3000 ||
                       (character >= 0x2000 && character <= 0x200a);
    if (!invisible) append_utf8(space ? U' ' : character, text);
  }
  return text;
}

std::string read_bytes(const std::filesystem::path& path) {
  const auto close = [](std::FILE* file) {
    if (file != stdin) std::fclose(file);
  };
  const std::unique_ptr<std::FILE, decltype(close)> file(
      path == "-" ? stdin : std::fopen(path.c_str(), "rb"));
  if (!file) fail("{}: {}", path.string(), std::strerror(errno));
  std::string bytes;
  std::array<char, 1 << 16> buffer{};
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    bytes.append(buffer.data(), count);
  }
  if (std::ferror(file.get()) != 0) fail("{}: {}", path.string(), std::strerror(errno));
  return bytes;
}

}  // namespace crtr

#include "data/formats/npy.h"

#include <fmt/ranges.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "core/limits.h"
#include "core/watch.h"
#include "io/bytes.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

constexpr int kMostInFortranOrder = 100'000'000;

/// What follows "'key':" in the header's dictionary.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) fail("the npy header has no {}", key);
  return trim(header.substr(colon + 1));
}

std::vector<std::size_t> parse_shape(std::string_view text) {
  std::vector<std::size_t> shape;
  for (const std::string_view word : split(text.substr(0, text.find(')')), "(, L")) {
    const auto extent = parse_number<std::size_t>(word);
    if (!extent || shape.size() >= 32) fail("the npy header has a bad shape");
    shape.push_back(*extent);
  }
  return shape;
}

NumberType type_of(std::string_view description) {
  if (description.size() < 4 || description[0] == '[')
    fail("a structured array; stack its fields into a plain one");
  const std::string_view type = description.substr(2, description.find(description[0], 2) - 2);
  if (type.starts_with('O')) {
    fail(
        "an object array, which is a pickle and never opened; pad the episodes to one length and "
        "save them with their lens by numpy.savez");
  }
  return number_type(type);
}

std::string take(const ReadBytes& read, std::size_t count) {
  std::string bytes(count, '\0');
  if (read(bytes) != count) fail("the array is truncated");
  return bytes;
}

struct Header {
  std::vector<std::size_t> shape;
  NumberType type;
  bool big_endian;
  bool fortran;
  bool of_bytes;
  std::size_t size;  ///< Of the header and the values.
};

/// The header's dictionary, and its size with what comes before it.
std::pair<std::string, std::size_t> read_description(const Bytes& file) {
  std::string start = take(file.read, 10);
  if (!start.starts_with(kNpyMagic)) fail("not an npy array");
  const bool first_version = start[6] == 1;
  if (!first_version) start += take(file.read, 2);
  const std::size_t length =
      first_version ? number_at<std::uint16_t>(start, 8) : number_at<std::uint32_t>(start, 8);
  if (length > limits::kMegabyte) fail("the npy header is over the limit of 1 MB");
  return {take(file.read, length), start.size() + length};
}

/// For an array of text, as NumPy keeps it: each word in `letters` bytes, or as many of UTF-32.
std::vector<std::string> read_words(const Bytes& file, std::size_t letters, bool is_wide) {
  const auto [text, size] = read_description(file);
  const double count = Member{.shape = parse_shape(value_of(text, "shape"))}.count();
  const std::size_t each = letters * (is_wide ? sizeof(char32_t) : 1);
  if (count * static_cast<double>(each) > static_cast<double>(file.size))
    fail("the array is truncated");
  std::vector<std::string> words;
  while (static_cast<double>(words.size()) < count) {
    check_stop_at(words.size());
    std::string word = take(file.read, each);
    if (is_wide) {
      icu::UnicodeString wide(word.data(), static_cast<std::int32_t>(each), "UTF-32LE");
      word.clear();
      wide.toUTF8String(word);
    }
    words.emplace_back(word.c_str());
  }
  return words;
}

/// Empty unless the array holds text.
std::optional<Member> open_text(const std::function<Bytes()>& open) {
  const std::string text = read_description(open()).first;
  const std::string_view type =
      value_of(text, "descr").substr(std::min<std::size_t>(1, value_of(text, "descr").size()));
  if (!type.starts_with("<U") && !type.starts_with("|S")) return std::nullopt;
  const auto letters = parse_number<std::uint16_t>(type.substr(2, type.find('\'') - 2));
  Member member = Member::unusable("", "text");
  if (letters.value_or(0) > 0)
    member.words = [open, letters, is_wide = type[1] == 'U'] {
      return read_words(open(), *letters, is_wide);
    };
  return member;
}

Header read_header(const Bytes& file) {
  const auto [text, size] = read_description(file);
  const std::vector<std::size_t> shape = parse_shape(value_of(text, "shape"));
  for (const std::size_t extent : shape) check_range("an extent of the array", extent, 0, 1e12);
  const std::string_view description = value_of(text, "descr");
  const NumberType type = type_of(description);
  const double bytes = Member{.shape = shape}.count() * static_cast<double>(type.size);
  if (bytes + static_cast<double>(size) > static_cast<double>(file.size))
    fail("the array is truncated");
  return {shape,
          type,
          description[1] == '>',
          value_of(text, "fortran_order").starts_with("True"),
          description.substr(2).starts_with("u1"),
          size + static_cast<std::size_t>(bytes)};
}

/// The first value wanted may be anywhere in the file, so the whole array has to be in memory.
ReadNumbers in_c_order(const Header& header, const ReadBytes& read) {
  const double count = Member{.shape = header.shape}.count();
  if (count > kMostInFortranOrder) {
    fail(
        "the array is in Fortran order, and over that order's limit of {} values; save "
        "numpy.ascontiguousarray of it",
        kMostInFortranOrder);
  }
  return [header, all = take(read, static_cast<std::size_t>(count) * header.type.size),
          next = std::size_t{0}](std::span<double> values) mutable {
    for (double& value : values) {
      const std::size_t place = fortran_place(next++, header.shape) * header.type.size;
      header.type.to_doubles(std::string_view(all).substr(place), header.big_endian, {&value, 1});
    }
  };
}

}  // namespace

NumberType number_type(std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, NumberType>, 12> kTypes{{
      {"f2", kStoredAs<hwy::float16_t>},
      {"f4", kStoredAs<float>},
      {"f8", kStoredAs<double>},
      {"i1", kStoredAs<std::int8_t>},
      {"i2", kStoredAs<std::int16_t>},
      {"i4", kStoredAs<std::int32_t>},
      {"i8", kStoredAs<std::int64_t>},
      {"u1", kStoredAs<std::uint8_t>},
      {"u2", kStoredAs<std::uint16_t>},
      {"u4", kStoredAs<std::uint32_t>},
      {"u8", kStoredAs<std::uint64_t>},
      {"b1", kStoredAs<std::uint8_t>},
  }};
  for (const auto& [known, stored] : kTypes) {
    if (known == name) return stored;
  }
  if (name.starts_with('U') || name.starts_with('S')) fail("text");
  fail("of the type {:?}, which is not a real number", name.substr(0, 40));
}

std::size_t fortran_place(std::size_t index, std::span<const std::size_t> shape) {
  std::size_t place = 0;
  for (const std::size_t extent : shape | std::views::reverse) {
    place = place * extent + index % extent;
    index /= extent;
  }
  return place;
}

std::size_t npy_size(const Bytes& file) { return read_header(file).size; }

Member open_npy(const std::function<Bytes()>& open) {
  if (std::optional<Member> text = open_text(open)) return std::move(*text);
  const Header known = read_header(open());
  return {.shape = known.shape, .of_bytes = known.of_bytes, .numbers = [open]() -> ReadNumbers {
            const Bytes file = open();
            const Header header = read_header(file);
            if (header.fortran) return in_c_order(header, file.read);
            return [read = file.read, header](std::span<double> values) {
              header.type.to_doubles(take(read, values.size() * header.type.size),
                                     header.big_endian, values);
            };
          }};
}

std::string npy_header(std::string_view type, const std::vector<std::size_t>& shape) {
  constexpr std::size_t kPreamble = 10;
  std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}",
                                   type, fmt::join(shape, ", "));
  header.resize(hwy::RoundUpTo(kPreamble + header.size() + 1, 64) - kPreamble - 1, ' ');
  header += '\n';
  std::string bytes(kNpyMagic);
  bytes += {'\1', '\0'};
  append_number(bytes, static_cast<std::uint16_t>(header.size()));
  return bytes + header;
}

}  // namespace crtr::data

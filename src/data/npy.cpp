#include "data/npy.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "core/fail.h"
#include "io/bytes.h"
#include "io/numbers.h"
#include "text/strings.h"

namespace crtr {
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
    fail("this is a structured array; stack its fields into a plain one");
  const std::string_view type = description.substr(2, description.find(description[0], 2) - 2);
  if (type.starts_with('O')) {
    fail(
        "this is an object array, which is a pickle and never opened; pad the episodes to one "
        "length and "
        "save them with their lens by numpy.savez");
  }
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
  for (const auto& [name, stored] : kTypes) {
    if (name == type) return stored;
  }
  fail("the array's type {:?} is not a real number", type.substr(0, 40));
}

std::string take(const ReadBytes& read, std::size_t count) {
  std::string bytes(count, '\0');
  if (read(bytes) != count) fail("the array is truncated");
  return bytes;
}

/// The first value wanted may be anywhere in the file, so the whole array has to be in memory.
Array in_c_order(const Array& fortran) {
  if (fortran.count() > kMostInFortranOrder) {
    fail(
        "the array is in Fortran order, and over that order's limit of {} values; save "
        "numpy.ascontiguousarray of it",
        kMostInFortranOrder);
  }
  return {fortran.shape, [fortran, all = std::vector<float>(),
                          next = std::size_t{0}](std::span<float> values) mutable {
            if (all.empty()) {
              all.resize(static_cast<std::size_t>(fortran.count()));
              fortran.read(all);
            }
            for (float& value : values) {
              std::size_t rest = next++;
              std::size_t from = 0;
              for (const std::size_t extent : fortran.shape | std::views::reverse) {
                from = from * extent + rest % extent;
                rest /= extent;
              }
              value = all[from];
            }
          }};
}

}  // namespace

Array open_npy(const ReadBytes& read, std::size_t size) {
  std::string start = take(read, 10);
  if (!start.starts_with(kNpyMagic)) fail("this is not an npy array");
  const bool first_version = start[6] == 1;
  if (!first_version) start += take(read, 2);
  const std::size_t length =
      first_version ? number_at<std::uint16_t>(start, 8) : number_at<std::uint32_t>(start, 8);
  if (length > limits::kMegabyte) fail("the npy header is over the limit of 1 MB");
  const std::string header = take(read, length);

  Array array{parse_shape(value_of(header, "shape")), {}};
  for (const std::size_t extent : array.shape)
    check_range("an extent of the array", extent, 0, 1e12);
  const std::string_view description = value_of(header, "descr");
  const NumberType type = type_of(description);
  if (array.count() * static_cast<double>(type.size) + static_cast<double>(start.size() + length) >
      static_cast<double>(size))
    fail("the array is truncated");
  array.read = [read, type, big_endian = description[1] == '>'](std::span<float> values) {
    type.to_floats(take(read, values.size() * type.size), big_endian, values);
  };
  return value_of(header, "fortran_order").starts_with("True") ? in_c_order(array) : array;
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

}  // namespace crtr

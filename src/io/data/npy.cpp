#include "io/data/npy.h"

#include <fmt/ranges.h>
#include <hwy/base.h>

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/strings.h"
#include "io/files.h"

namespace crtr {
namespace {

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

template <class Stored>
std::vector<float> convert(std::string_view data, double count, bool big_endian) {
  if (count * sizeof(Stored) > static_cast<double>(data.size())) fail("the array is truncated");
  std::vector<float> values(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::array<char, sizeof(Stored)> bytes{};
    data.copy(bytes.data(), bytes.size(), i * bytes.size());
    if (big_endian) std::ranges::reverse(bytes);
    Stored stored{};
    hwy::CopyBytes<sizeof stored>(bytes.data(), &stored);
    values[i] = hwy::ConvertScalarTo<float>(stored);
  }
  return values;
}

std::vector<float> read_values(std::string_view description, std::string_view data, double count) {
  if (description.size() < 4 || description[0] == '[')
    fail("this is a structured array; stack its fields into a plain one");
  const bool big_endian = description[1] == '>';
  const std::string_view type = description.substr(2, description.find(description[0], 2) - 2);
  if (type.starts_with('O')) {
    fail(
        "this is an object array, which is a pickle and never opened; pad the episodes to one "
        "length and "
        "save them with their lens by numpy.savez");
  }
  using Converter = std::vector<float> (*)(std::string_view, double, bool);
  static constexpr std::array<std::pair<std::string_view, Converter>, 12> kTypes{{
      {"f2", convert<hwy::float16_t>},
      {"f4", convert<float>},
      {"f8", convert<double>},
      {"i1", convert<std::int8_t>},
      {"i2", convert<std::int16_t>},
      {"i4", convert<std::int32_t>},
      {"i8", convert<std::int64_t>},
      {"u1", convert<std::uint8_t>},
      {"u2", convert<std::uint16_t>},
      {"u4", convert<std::uint32_t>},
      {"u8", convert<std::uint64_t>},
      {"b1", convert<std::uint8_t>},
  }};
  for (const auto& [name, converter] : kTypes) {
    if (name == type) return converter(data, count, big_endian);
  }
  fail("the array's type {:?} is not a real number", type);
}

std::vector<float> to_c_order(const std::vector<float>& fortran,
                              const std::vector<std::size_t>& shape) {
  std::vector<float> values(fortran.size());
  for (std::size_t from = 0; from < fortran.size(); ++from) {
    std::size_t rest = from;
    std::size_t to = 0;
    for (const std::size_t extent : shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    values[to] = fortran[from];
  }
  return values;
}

}  // namespace

Array parse_npy(std::string_view bytes) {
  if (!bytes.starts_with(kNpyMagic)) fail("this is not an npy array");
  if (bytes.size() < 12) fail("the array is truncated");
  const bool first_version = bytes[6] == 1;
  const std::size_t start = first_version ? 10 : 12;
  const std::size_t length =
      first_version ? number_at<std::uint16_t>(bytes, 8) : number_at<std::uint32_t>(bytes, 8);
  if (start + length > bytes.size()) fail("the array is truncated");
  const std::string_view header = bytes.substr(start, length);

  Array array{parse_shape(value_of(header, "shape")), {}};
  double count = 1;
  for (const std::size_t extent : array.shape) {
    check_range("an extent of the array", extent, 0, 4e9);
    count = std::min(count * static_cast<double>(extent), 1e18);
  }
  array.values = read_values(value_of(header, "descr"), bytes.substr(start + length), count);
  if (value_of(header, "fortran_order").starts_with("True"))
    array.values = to_c_order(array.values, array.shape);
  return array;
}

std::string format_npy(std::string_view type, const std::vector<std::size_t>& shape,
                       std::string_view data) {
  constexpr std::size_t kPreamble = 10;
  std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}",
                                   type, fmt::join(shape, ", "));
  header.resize(hwy::RoundUpTo(kPreamble + header.size() + 1, 64) - kPreamble - 1, ' ');
  header += '\n';
  std::string bytes(kNpyMagic);
  bytes += {'\1', '\0'};
  append_number(bytes, static_cast<std::uint16_t>(header.size()));
  return bytes.append(header).append(data);
}

}  // namespace crtr

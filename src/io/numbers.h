#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

namespace crtr {

/// How numbers of one type lie in a file.
struct NumberType {
  std::size_t size;
  void (*to_floats)(std::string_view bytes, bool big_endian, std::span<float> values);
  void (*to_doubles)(std::string_view bytes, bool big_endian, std::span<double> values);
};

template <class Stored, class Real>
void convert_numbers(std::string_view bytes, bool big_endian, std::span<Real> values) {
  if (std::is_same_v<Stored, Real> && !big_endian && !values.empty())
    return hwy::CopyBytes(bytes.data(), values.data(), values.size_bytes());
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::array<char, sizeof(Stored)> item{};
    hwy::CopyBytes<sizeof(Stored)>(&bytes[i * sizeof(Stored)], item.data());
    if (big_endian) std::ranges::reverse(item);
    Stored stored{};
    hwy::CopyBytes<sizeof(Stored)>(item.data(), &stored);
    values[i] = hwy::ConvertScalarTo<Real>(stored);
  }
}

template <class Stored>
constexpr NumberType kStoredAs{sizeof(Stored), convert_numbers<Stored, float>,
                               convert_numbers<Stored, double>};

}  // namespace crtr

#pragma once

#include <string>
#include <string_view>

#include "data/part.h"
#include "io/numbers.h"

namespace crtr::data {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// Fills its argument with the next bytes, unless they end first, and returns how many it wrote.
using ReadBytes = std::function<std::size_t(std::span<char>)>;

/// A file, from its start.
struct Bytes {
  ReadBytes read;
  std::size_t size = 0;
};

/// Reads the header. Takes any numeric type, byte order and memory order. Never unpickles.
Member open_npy(const std::function<Bytes()>& open);

/// The bytes that the first array takes, with its header. Throws Error unless it holds numbers.
std::size_t npy_size(const Bytes& file);

/// From NumPy's name for it, such as "f4". Throws Error unless that is a real number's.
NumberType number_type(std::string_view name);

/// Where the value at `index` in C order lies in Fortran order.
std::size_t fortran_place(std::size_t index, std::span<const std::size_t> shape);

/// What comes before the items. `type` is NumPy's name for them, such as "<f4".
std::string npy_header(std::string_view type, const std::vector<std::size_t>& shape);

}  // namespace crtr::data

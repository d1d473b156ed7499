#pragma once

#include <string>
#include <string_view>

#include "data/array.h"

namespace crtr {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// Fills its argument with the next bytes, unless they end first, and returns how many it wrote.
using ReadBytes = std::function<std::size_t(std::span<char>)>;

/// Reads the header of an npy file of `size` bytes. Takes any numeric type, byte order and memory
/// order. Never unpickles.
Array open_npy(const ReadBytes& read, std::size_t size);

/// What comes before the items. `type` is NumPy's name for them, such as "<f4".
std::string npy_header(std::string_view type, const std::vector<std::size_t>& shape);

}  // namespace crtr

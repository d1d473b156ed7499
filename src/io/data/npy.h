#pragma once

#include <string>
#include <string_view>

#include "io/data/array.h"

namespace crtr {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// Takes any numeric type, byte order and memory order. Never unpickles.
Array parse_npy(std::string_view bytes);

/// `type` is NumPy's name for the items of `data`, such as "<f4".
std::string format_npy(std::string_view type, const std::vector<std::size_t>& shape,
                       std::string_view data);

}  // namespace crtr

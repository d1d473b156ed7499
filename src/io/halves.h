#pragma once

#include <span>
#include <string_view>

// fp16 numbers, a vector at a time: alone, each is a slow call. Bytes are in the machine's order.
namespace crtr {

void from_halves(std::string_view bytes, std::span<float> values);
/// Rounds to the nearest, and writes two bytes for each value.
void to_halves(std::span<const float> values, char* bytes);

}  // namespace crtr

#pragma once

#include <bit>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

namespace crtr {

static_assert(std::endian::native == std::endian::little, "the file formats are little-endian");

template <class Item>
std::string_view bytes_of(std::span<const Item> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

template <class Number>
void append_number(std::string& bytes, Number value) {
  bytes += bytes_of<Number>({&value, 1});
}

template <class Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  Number value{};
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

}  // namespace crtr

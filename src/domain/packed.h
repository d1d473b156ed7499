#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

// Numbers within the bytes of a state or a context, which need not be aligned.
namespace crtr {

template <class Item>
Item item_at(const std::uint8_t* bytes, std::size_t index) {
  Item item;
  std::memcpy(&item, bytes + index * sizeof item, sizeof item);
  return item;
}

template <class Item>
void set_item(std::uint8_t* bytes, std::size_t index, Item item) {
  std::memcpy(bytes + index * sizeof item, &item, sizeof item);
}

template <class Item>
void append_items(std::vector<std::uint8_t>& bytes, std::span<const Item> items) {
  const auto* const first = reinterpret_cast<const std::uint8_t*>(items.data());
  bytes.insert(bytes.end(), first, first + items.size_bytes());
}

}  // namespace crtr

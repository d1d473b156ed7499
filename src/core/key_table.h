#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace crtr {

/// Folds `word` into a hash.
constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t word) {
  hash = (hash + word + 1) * 0x9e3779b97f4a7c15;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
  return hash ^ hash >> 32;
}

/// Values under keys that are hashes already, for loops that cannot afford std::unordered_map.
template <class Value>
class KeyTable {
 public:
  KeyTable() = default;
  explicit KeyTable(std::size_t expected) : slots_(std::bit_ceil(2 * expected + 2)) {}

  std::size_t size() const { return size_; }

  const Value* find(std::uint64_t key) const {
    const Slot& slot = slots_[place_of(key)];
    return slot.key == 0 ? nullptr : &slot.value;
  }

  /// The key's value, and whether that is the one given.
  std::pair<Value, bool> insert(std::uint64_t key, Value value) {
    if (2 * size_ >= slots_.size()) grow();
    Slot& slot = slots_[place_of(key)];
    if (slot.key != 0) return {slot.value, false};
    slot = {key | 1, value};
    ++size_;
    return {value, true};
  }

 private:
  struct Slot {
    std::uint64_t key = 0;  ///< With its lowest bit set, once it is taken.
    Value value{};
  };

  std::size_t place_of(std::uint64_t key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = key >> 1 & mask;
    while (slots_[place].key != 0 && slots_[place].key != (key | 1)) place = (place + 1) & mask;
    return place;
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.key != 0) slots_[place_of(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::size_t size_ = 0;
};

}  // namespace crtr

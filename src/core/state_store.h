#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/arena.h"
#include "crtr/domain.h"

namespace crtr {

using NodeId = std::uint32_t;

/// For tables, where it may change from one release to the next.
std::uint64_t hash_state(StateView state);
/// For seeds and keys, which results depend on.
std::uint64_t lasting_hash(StateView state);

/// Keeps each state once, under the number of states before it. Beyond the state itself an entry
/// costs 11 to 22 bytes.
class StateStore {
 public:
  static constexpr std::size_t kMostBytesPerEntry = 22;

  explicit StateStore(std::size_t state_size) : state_size_(state_size), states_(state_size) {}

  std::size_t size() const { return states_.size(); }
  std::size_t bytes() const { return states_.bytes() + slot_count_ * sizeof(Slot); }
  StateView operator[](NodeId id) const { return {states_.row(id), state_size_}; }

  /// Makes a roomy table for so many entries. It then seldom grows, and most look-ups take one try.
  void reserve(std::size_t entries);

  std::optional<NodeId> find(StateView state, std::uint64_t hash) const;

  /// The state's id, and whether it is new.
  std::pair<NodeId, bool> insert(StateView state, std::uint64_t hash);
  std::pair<NodeId, bool> insert(StateView state) { return insert(state, hash_state(state)); }

  /// Starts loading the memory that a look-up will need.
  void prefetch(std::uint64_t hash) const {
    const std::vector<Slot>& slots = shards_[shard_of(hash)].slots;
    if (!slots.empty()) __builtin_prefetch(&slots[hash & (slots.size() - 1)]);
  }

 private:
  static constexpr NodeId kNone = ~NodeId{0};
  static constexpr int kShardBits = 4;

  struct Slot {
    std::uint32_t hash = 0;  // Spares most comparisons, and all hashing when the table grows.
    NodeId id = kNone;
  };

  // Shards grow one at a time, so two copies of the whole table never exist at once.
  struct Shard {
    std::vector<Slot> slots;
    std::size_t used = 0;
  };

  static std::size_t shard_of(std::uint64_t hash) { return hash >> (64 - kShardBits); }
  /// The slot that holds `state`, or the empty one where it belongs.
  std::size_t probe(const Shard& shard, StateView state, std::uint64_t hash) const;
  void grow(Shard& shard);

  std::size_t state_size_;
  Arena<std::uint8_t> states_;
  std::array<Shard, 1 << kShardBits> shards_;
  std::size_t slot_count_ = 0;
};

}  // namespace crtr

#include "core/state_store.h"

#include <algorithm>
#include <cstring>

namespace crtr {

std::uint64_t hash_state(StateView state) {
  constexpr std::uint64_t kOdd = 0xd6e8feb86659fd93;
  std::uint64_t hash = state.size();
  const auto mix = [&](std::uint64_t word) {
    hash = (hash ^ word) * kOdd;
    hash ^= hash >> 32;
  };
  std::size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= state.size(); at += sizeof word) {
    std::memcpy(&word, &state[at], sizeof word);
    mix(word);
  }
  std::uint64_t tail = 0;
  for (; at < state.size(); ++at) tail = (tail << 8) | state[at];
  mix(tail);
  mix(0);
  return hash;
}

std::size_t StateStore::probe(const Shard& shard, StateView state, std::uint64_t hash) const {
  const std::size_t mask = shard.slots.size() - 1;
  for (std::size_t index = hash & mask;; index = (index + 1) & mask) {
    const Slot& slot = shard.slots[index];
    if (slot.id == kNone) return index;
    if (slot.hash == static_cast<std::uint32_t>(hash) &&
        std::ranges::equal((*this)[slot.id], state)) {
      return index;
    }
  }
}

std::optional<NodeId> StateStore::find(StateView state, std::uint64_t hash) const {
  const Shard& shard = shards_[shard_of(hash)];
  if (shard.slots.empty()) return std::nullopt;
  const NodeId id = shard.slots[probe(shard, state, hash)].id;
  if (id == kNone) return std::nullopt;
  return id;
}

std::pair<NodeId, bool> StateStore::insert(StateView state, std::uint64_t hash) {
  Shard& shard = shards_[shard_of(hash)];
  if (4 * shard.used >= 3 * shard.slots.size()) grow(shard);
  Slot& slot = shard.slots[probe(shard, state, hash)];
  if (slot.id != kNone) return {slot.id, false};
  slot = {static_cast<std::uint32_t>(hash), static_cast<NodeId>(states_.size())};
  ++shard.used;
  std::ranges::copy(state, states_.add());
  return {slot.id, true};
}

void StateStore::grow(Shard& shard) {
  std::vector<Slot> larger(std::max<std::size_t>(32, 2 * shard.slots.size()));
  const std::size_t mask = larger.size() - 1;
  for (const Slot& slot : shard.slots) {
    if (slot.id == kNone) continue;
    std::size_t index = slot.hash & mask;
    while (larger[index].id != kNone) index = (index + 1) & mask;
    larger[index] = slot;
  }
  slot_count_ += larger.size() - shard.slots.size();
  shard.slots = std::move(larger);
}

}  // namespace crtr

#include "core/state_store.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>

namespace crtr {

namespace {

using Word = std::uint64_t;

template <class Part = Word>
Word word_at(const std::uint8_t* bytes) {
  Part word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// Words that hold all of a state of up to 16 bytes between them, with no loop over the bytes.
[[gnu::always_inline]] inline std::pair<Word, Word> both_ends(const std::uint8_t* bytes,
                                                              std::size_t size) {
  if (size >= 8) return {word_at(bytes), word_at(bytes + size - 8)};
  if (size >= 4) return {word_at<std::uint32_t>(bytes), word_at<std::uint32_t>(bytes + size - 4)};
  if (size == 0) return {};
  return {bytes[0], bytes[size / 2] << 8 | bytes[size - 1]};
}

Word mix(Word left, Word right) {
  const __uint128_t product = __uint128_t{left ^ 0xd6e8feb86659fd93} * (right ^ 0x9e3779b97f4a7c15);
  return static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
}

[[gnu::always_inline]] inline bool same_bytes(const std::uint8_t* left, const std::uint8_t* right,
                                              std::size_t size) {
  return size <= 16 ? both_ends(left, size) == both_ends(right, size)
                    : std::memcmp(left, right, size) == 0;
}

}  // namespace

std::uint64_t hash_state(StateView state) {
  const std::size_t size = state.size();
  Word hash = size;
  std::size_t at = 0;
  if (size > 256) {
    // Each product waits for the last of its own lane only.
    std::array<Word, 4> lanes{1, 2, 3, 4};
    while (at + 64 < size) {
      for (Word& lane : lanes) {
        lane = mix(word_at(&state[at]), word_at(&state[at + 8]) ^ lane);
        at += 16;
      }
    }
    for (const Word lane : lanes) hash = mix(lane, hash);
  }
  for (; at + 16 < size; at += 16) hash = mix(word_at(&state[at]), word_at(&state[at + 8]) ^ hash);
  const std::size_t last = std::min<std::size_t>(size, 16);
  const auto [first, second] = both_ends(state.data() + size - last, last);
  return mix(mix(first, second ^ hash), 0);
}

std::uint64_t lasting_hash(StateView state) {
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

[[gnu::always_inline]] inline std::size_t StateStore::probe(const Shard& shard, StateView state,
                                                            std::uint64_t hash) const {
  const std::size_t mask = shard.slots.size() - 1;
  for (std::size_t index = hash & mask;; index = (index + 1) & mask) {
    const Slot& slot = shard.slots[index];
    if (slot.id == kNone) return index;
    if (slot.hash == static_cast<std::uint32_t>(hash) && state.size() == state_size_ &&
        same_bytes(states_.row(slot.id), state.data(), state_size_)) {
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

void StateStore::reserve(std::size_t entries) {
  assert(size() == 0);
  for (Shard& shard : shards_) shard.slots.resize(std::bit_ceil(2 * entries / shards_.size() + 32));
  slot_count_ = shards_.size() * shards_[0].slots.size();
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

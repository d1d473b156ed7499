#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace crtr::pddl {

/// A radix heap (Ahuja and others, 1990): nothing that is pushed may be cheaper than the last that
/// was taken. Of equal costs, the oldest comes first.
class RadixQueue {
 public:
  struct Entry {
    std::uint32_t cost, item;
  };

  void clear() {
    for (std::vector<Entry>& bucket : buckets_) bucket.clear();
    lowest_ = 0;
  }
  void push(Entry entry) { buckets_[std::bit_width(entry.cost ^ lowest_)].push_back(entry); }

  /// Those of the lowest cost. It grows by any more of that cost that are pushed.
  const std::vector<Entry>& cheapest() const { return buckets_[0]; }
  std::uint32_t lowest() const { return lowest_; }
  /// Drops those, and returns whether there are others.
  bool go_on() {
    buckets_[0].clear();
    const auto next = std::ranges::find_if(buckets_, [](auto& bucket) { return !bucket.empty(); });
    if (next == buckets_.end()) return false;
    lowest_ = std::ranges::min(*next, {}, &Entry::cost).cost;
    for (const Entry entry : *next) push(entry);
    next->clear();
    return true;
  }

 private:
  std::array<std::vector<Entry>, 33> buckets_;
  std::uint32_t lowest_ = 0;
};

}  // namespace crtr::pddl

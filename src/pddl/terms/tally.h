#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace crtr::pddl {

/// Counts a few hashes, and has a hash of those that are present.
class Tally {
 public:
  using Entry = std::pair<std::uint64_t, int>;

  /// Returns the item's new count.
  int add(std::uint64_t item, int change) {
    const auto entry = std::ranges::find(entries_, item, &Entry::first);
    if (entry == entries_.end()) {
      key_ ^= item;
      return entries_.emplace_back(item, change).second;
    }
    if (entry->second + change != 0) return entry->second += change;
    *entry = entries_.back();
    entries_.pop_back();
    key_ ^= item;
    return 0;
  }
  /// Of one that is present.
  int count_of(std::uint64_t item) const {
    return std::ranges::find(entries_, item, &Entry::first)->second;
  }
  std::uint64_t key() const { return key_; }
  std::span<const Entry> entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
  std::uint64_t key_ = 0;
};

}  // namespace crtr::pddl

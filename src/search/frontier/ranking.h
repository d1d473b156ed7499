#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace crtr {

/// A rating and a number in one word, which sorts by the rating and then by the number.
using Rank = std::uint64_t;

inline Rank rank_of(float rating, std::uint32_t number) {
  const auto bits = std::bit_cast<std::uint32_t>(rating + 0.F);  // -0 becomes 0.
  return Rank{bits ^ ((0U - (bits >> 31)) | 1U << 31)} << 32 | number;
}

inline float rating_in(Rank rank) {
  const auto bits = static_cast<std::uint32_t>(rank >> 32);
  return std::bit_cast<float>(bits ^ (((bits >> 31) - 1) | 1U << 31));
}

inline std::uint32_t number_in(Rank rank) { return static_cast<std::uint32_t>(rank); }

/// Puts the `count` lowest first, in order.
void sort_lowest(std::span<Rank> ranks, std::size_t count);

/// A queue that gives the lowest first. What comes in order, as a beam does, needs no heap.
class OpenList {
 public:
  std::size_t size() const { return ranks_.size() - first_; }
  bool empty() const { return size() == 0; }
  Rank top() const { return ranks_[first_]; }

  void push(Rank rank) {
    if (sorted_ && !empty() && rank < ranks_.back()) {
      // A sorted list is a heap already.
      ranks_.erase(ranks_.begin(), ranks_.begin() + static_cast<std::ptrdiff_t>(first_));
      first_ = 0;
      sorted_ = false;
    }
    ranks_.push_back(rank);
    if (!sorted_) std::ranges::push_heap(ranks_, std::greater());
  }

  void pop() {
    if (sorted_) {
      ++first_;
    } else {
      std::ranges::pop_heap(ranks_, std::greater());
      ranks_.pop_back();
    }
    if (!empty()) return;
    ranks_.clear();
    first_ = 0;
    sorted_ = true;
  }

 private:
  std::vector<Rank> ranks_;
  std::size_t first_ = 0;
  bool sorted_ = true;
};

}  // namespace crtr

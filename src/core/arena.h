#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <memory>
#include <vector>

namespace crtr {

/// Rows of `width` items in fixed blocks: growing never copies, and never doubles the memory held.
template <class Item>
class Arena {
 public:
  explicit Arena(std::size_t width = 1)
      : width_(width),
        shift_(std::bit_width(std::clamp<std::size_t>(kLargestBlock / (width * sizeof(Item) + 1), 1,
                                                      kMostRowsPerBlock)) -
               1) {}

  std::size_t size() const { return size_; }
  std::size_t bytes() const { return (blocks_.size() << shift_) * width_ * sizeof(Item); }

  Item* row(std::size_t index) const {
    const std::size_t block = index >> shift_;
    return blocks_[block].get() + (index - (block << shift_)) * width_;
  }

  /// The new row is not initialised.
  Item* add() {
    if (size_ == blocks_.size() << shift_) {
      blocks_.push_back(std::make_unique_for_overwrite<Block>(width_ << shift_));
    }
    return row(size_++);
  }

 private:
  using Block = Item[];  // NOLINT(modernize-avoid-c-arrays)
  static constexpr std::size_t kMostRowsPerBlock = 2048;
  static constexpr std::size_t kLargestBlock = 2 << 20;

  std::size_t width_;
  std::size_t shift_;  ///< A block has two to this power rows.
  std::size_t size_ = 0;
  std::vector<std::unique_ptr<Block>> blocks_;
};

}  // namespace crtr

#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace crtr {

/// Rows of `width` items in fixed blocks: growing never copies, and never doubles the memory held.
template <class Item>
class Arena {
 public:
  explicit Arena(std::size_t width = 1) : width_(width) {}

  std::size_t size() const { return size_; }
  std::size_t bytes() const { return blocks_.size() * kRowsPerBlock * width_ * sizeof(Item); }

  Item* row(std::size_t index) const {
    return blocks_[index / kRowsPerBlock].get() + index % kRowsPerBlock * width_;
  }

  /// The new row is not initialised.
  Item* add() {
    if (size_ == blocks_.size() * kRowsPerBlock) {
      blocks_.push_back(std::make_unique_for_overwrite<Block>(kRowsPerBlock * width_));
    }
    return row(size_++);
  }

 private:
  using Block = Item[];  // NOLINT(modernize-avoid-c-arrays)
  static constexpr std::size_t kRowsPerBlock = 2048;

  std::size_t width_;
  std::size_t size_ = 0;
  std::vector<std::unique_ptr<Block>> blocks_;
};

}  // namespace crtr

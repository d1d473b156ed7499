#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace crtr::method {

/// Tells whether a length would be among the `size` lowest of those so far.
class Quota {
 public:
  explicit Quota(std::size_t size = 0) : size_(size) {}

  /// The least length that is not.
  std::size_t limit() const { return total_ < size_ ? SIZE_MAX : longest_; }
  bool admits(std::size_t length) const { return length < limit(); }

  /// It must be admitted.
  void add(std::size_t length) {
    if (length >= counts_.size()) counts_.resize(length + 1);
    ++counts_[length];
    longest_ = std::max(longest_, length);
    if (++total_ <= size_) return;
    --total_;
    for (--counts_[longest_]; counts_[longest_] == 0;) --longest_;
  }

 private:
  std::size_t size_;
  std::size_t total_ = 0;
  std::size_t longest_ = 0;
  std::vector<std::size_t> counts_;
};

}  // namespace crtr::method

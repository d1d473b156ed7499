#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

namespace crtr::engine {

/// Zeroed, aligned memory for one network's weights. Pieces follow each other in the order of use,
/// so prefetching past the end of one reaches the next, and huge pages spare the TLB.
class WeightMemory {
 public:
  template <class Item>
  Item* take(std::size_t count) {
    return static_cast<Item*>(take_bytes(count * sizeof(Item)));
  }

 private:
  struct Free {
    void operator()(std::byte* block) const { std::free(block); }
  };

  void* take_bytes(std::size_t bytes);

  std::vector<std::unique_ptr<std::byte, Free>> blocks_;
  std::size_t used_ = 0;
  std::size_t capacity_ = 0;
};

/// Scratch memory that only grows, so that steady use allocates nothing.
template <class Item>
class Buffer {
 public:
  Item* at_least(std::size_t count) {
    if (items_.size() < count) items_.resize(count);
    return items_.data();
  }

 private:
  hwy::AlignedVector<Item> items_;
};

}  // namespace crtr::engine

#include "engine/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace crtr::engine {

void* WeightMemory::take_bytes(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  bytes = hwy::RoundUpTo(bytes, kCacheLine);
  if (used_ + bytes > capacity_) {
    capacity_ = hwy::RoundUpTo(std::max(bytes, 8 * kHugePage), kHugePage);
    used_ = 0;
    blocks_.emplace_back(static_cast<std::byte*>(std::aligned_alloc(kHugePage, capacity_)));
    if (!blocks_.back()) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    madvise(blocks_.back().get(), capacity_, MADV_HUGEPAGE);
#endif
  }
  std::byte* piece = blocks_.back().get() + used_;
  used_ += bytes;
  std::memset(piece, 0, bytes);
  return piece;
}

}  // namespace crtr::engine

#pragma once

#include <cstdio>
#include <span>
#include <string>
#include <string_view>

#include "core/limits.h"

namespace crtr {

/// Bytes that are written once and then read at will: in memory while they are few, and beyond that
/// in a file in $TMPDIR, which has no name and so goes when the process does. The file is read and
/// not mapped, so that it also fits under a cap on address space.
class Spool {
 public:
  static constexpr std::size_t kInMemory = 64 * limits::kMegabyte;

  explicit Spool(std::size_t most_in_memory = kInMemory) : most_in_memory_(most_in_memory) {}
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  /// Throws Error if a spool of this size would not fit.
  static void check_room(double bytes);

  std::size_t size() const { return on_disk_ + tail_.size(); }
  void append(std::string_view bytes);
  /// Threads may read at the same time.
  void read(std::size_t offset, std::span<std::byte> bytes) const;

  /// Bytes in memory, or else a file from `start` on, which the caller closes.
  struct Whole {
    std::string_view bytes;
    std::FILE* file = nullptr;
    std::size_t start = 0;
  };
  /// All that it holds behind a short `header`, for a library to read. It is of no other use then.
  Whole behind(std::string_view header);

 private:
  std::size_t most_in_memory_;
  int descriptor_ = -1;
  std::size_t on_disk_ = 0;
  std::string tail_;
};

}  // namespace crtr

#include "core/memory_meter.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/limits.h"

namespace crtr {
namespace {

/// Stacks and the allocator's own slack come to some megabytes, which a smaller limit would
/// measure.
constexpr double kLeastLimit = 16;

/// Without the pages of files, such as the program's own code.
double resident_megabytes() {
  double size = 0;
  double resident = 0;
  double of_files = 0;
#ifndef CRTR_SANITIZED  // There most of the memory is the sanitizer's.
  std::ifstream("/proc/self/statm") >> size >> resident >> of_files;
#endif
  return (std::min(size, resident) - of_files) * getpagesize() / limits::kMegabyte;
}

void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

MemoryMeter::MemoryMeter(double megabytes_each, double taken_before)
    : each_(std::max(megabytes_each, kLeastLimit)), start_(resident_megabytes() - taken_before) {}

double MemoryMeter::megabytes_taken() const { return resident_megabytes() - start_; }

MemoryMeter::Share::Share(MemoryMeter& meter) : meter_(meter) {
  const std::scoped_lock lock(meter_.mutex_);
  ticket_ = meter_.tickets_++;
  meter_.running_.insert(ticket_);
}

MemoryMeter::Share::~Share() {
  const std::scoped_lock lock(meter_.mutex_);
  meter_.running_.erase(ticket_);
}

bool MemoryMeter::Share::is_over() const {
  const std::scoped_lock lock(meter_.mutex_);
  const double allowed = meter_.each_ * static_cast<double>(meter_.running_.size());
  if (ticket_ != *meter_.running_.begin() || meter_.megabytes_taken() <= allowed) return false;
  return_free_memory();
  return meter_.megabytes_taken() > allowed;
}

}  // namespace crtr

#include "core/watch.h"

#include <utility>

namespace crtr {
namespace {

thread_local Watch* innermost = nullptr;

}  // namespace

Watch::Watch(std::function<bool()> should_stop, double interval)
    : should_stop_(std::move(should_stop)),
      interval_(interval),
      outer_(std::exchange(innermost, this)) {}

Watch::~Watch() { innermost = outer_; }

Unwatched::Unwatched() : hidden_(std::exchange(innermost, nullptr)) {}

Unwatched::~Unwatched() { innermost = hidden_; }

void check_stop() {
  for (Watch* watch = innermost; watch != nullptr; watch = watch->outer_) {
    const bool due = watch->since_asked_.seconds() >= watch->interval_;
    if (due && !watch->stopped_ && watch->should_stop_) {
      watch->stopped_ = watch->should_stop_();
      watch->since_asked_ = {};
    }
    if (watch->stopped_) throw Stopped(watch);
  }
}

}  // namespace crtr

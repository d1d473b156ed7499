#pragma once

#include <atomic>
#include <exception>
#include <map>
#include <mutex>

#include "crtr/search.h"

namespace crtr {

/// Hands out problems, and delivers their results in order.
class ResultQueue {
 public:
  using Callback = std::function<void(std::size_t, const Result&)>;

  ResultQueue(std::size_t count, const Callback& on_result)
      : count_(count), on_result_(on_result) {}

  std::optional<std::size_t> take() {
    const std::size_t index = next_++;
    return index < count_ ? std::optional(index) : std::nullopt;
  }

  void deliver(std::size_t index, Result result) {
    const std::scoped_lock lock(mutex_);
    finished_.emplace(index, std::move(result));
    // If the callback throws, `delivered_` stays behind, and so nothing follows.
    while (!finished_.empty() && finished_.begin()->first == delivered_) {
      const auto entry = finished_.extract(finished_.begin());
      on_result_(entry.key(), entry.mapped());
      ++delivered_;
    }
  }

  /// Runs `work`, and keeps the first exception that any thread's work throws. Returns whether it
  /// ran to its end.
  template <class Work>
  bool attempt(const Work& work) {
    try {
      work();
      return true;
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failed_.exchange(true)) failure_ = std::current_exception();
      return false;
    }
  }

  /// Runs `work` while no result is being delivered.
  template <class Work>
  void in_turn(const Work& work) {
    const std::scoped_lock lock(mutex_);
    work();
  }

  bool failed() const { return failed_; }
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::size_t count_;
  const Callback& on_result_;
  std::atomic<std::size_t> next_{0};
  std::atomic<bool> failed_{false};
  std::mutex mutex_;
  std::map<std::size_t, Result> finished_;
  std::size_t delivered_ = 0;
  std::exception_ptr failure_;
};

}  // namespace crtr

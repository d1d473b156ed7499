#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "train/sampler.h"

namespace crtr {

/// Samples on a thread of its own, some steps ahead of training.
class BatchQueue {
 public:
  BatchQueue(Sampler sampler, std::int64_t first_step)
      : sampler_(std::move(sampler)),
        producer_([this, first_step](const std::stop_token& stop) { produce(first_step, stop); }) {}

  Batch next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !ready_.empty() || failure_; });
    if (ready_.empty()) std::rethrow_exception(failure_);
    Batch batch = std::move(ready_.front());
    ready_.pop_front();
    // Refilling in bursts takes a core from the training threads less often.
    if (ready_.size() <= kCapacity / 2) changed_.notify_all();
    return batch;
  }

 private:
  static constexpr std::size_t kCapacity = 32;

  void produce(std::int64_t step, const std::stop_token& stop) {
    try {
      while (!stop.stop_requested()) {
        Batch batch = sampler_.sample(step++);
        std::unique_lock lock(mutex_);
        ready_.push_back(std::move(batch));
        changed_.notify_all();
        changed_.wait(lock, stop, [&] { return ready_.size() < kCapacity; });
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
      changed_.notify_all();
    }
  }

  Sampler sampler_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Batch> ready_;
  std::exception_ptr failure_;
  std::jthread producer_;  // Last, so that it stops before the rest is destroyed.
};

}  // namespace crtr

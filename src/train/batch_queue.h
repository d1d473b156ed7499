#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "core/watch.h"
#include "train/sampler.h"

namespace crtr {

/// Samples on a thread of its own, some steps `ahead` of training, or else when it is asked.
class BatchQueue {
 public:
  BatchQueue(Sampler sampler, std::int64_t first_step, bool ahead)
      : sampler_(std::move(sampler)), step_(first_step) {
    if (ahead) producer_ = std::jthread([this](const std::stop_token& stop) { produce(stop); });
  }

  /// If this is stopped, the batch is still the next.
  Batch next() {
    if (!producer_.joinable()) return draw();
    std::unique_lock lock(mutex_);
    const auto has_news = [&] { return !ready_.empty() || failure_; };
    while (!changed_.wait_for(lock, std::chrono::milliseconds(20), has_news)) check_stop();
    if (ready_.empty()) std::rethrow_exception(failure_);
    Batch batch = std::move(ready_.front());
    ready_.pop_front();
    // Refilling in bursts takes a core from the training threads less often.
    if (ready_.size() <= kCapacity / 2) changed_.notify_all();
    return batch;
  }

 private:
  static constexpr std::size_t kCapacity = 32;

  Batch draw() {
    Batch batch = sampler_.sample(step_);
    ++step_;
    return batch;
  }

  void produce(const std::stop_token& stop) {
    Watch watch([&] { return stop.stop_requested(); });
    try {
      while (!stop.stop_requested()) {
        Batch batch = draw();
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
  std::int64_t step_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Batch> ready_;
  std::exception_ptr failure_;
  std::jthread producer_;  // Last, so that it stops before the rest is destroyed.
};

}  // namespace crtr

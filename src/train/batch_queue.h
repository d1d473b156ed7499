#pragma once

#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <thread>

#include "core/watch.h"
#include "train/batch_loader.h"

namespace crtr {

/// Samples on threads of its own, some steps ahead of training, or with none when it is asked. A
/// batch depends only on its step, so their number changes nothing.
class BatchQueue {
 public:
  BatchQueue(BatchLoader sampler, std::int64_t first_step, int threads)
      : sampler_(std::move(sampler)), wanted_(first_step), unclaimed_(first_step) {
    for (int thread = 0; thread < threads; ++thread)
      producers_.emplace_back([this](const std::stop_token& stop) { produce(stop); });
  }

  /// If this is stopped, the batch is still the next.
  Batch next() {
    if (producers_.empty()) {
      Batch batch = sampler_.sample(wanted_);
      ++wanted_;
      return batch;
    }
    std::unique_lock lock(mutex_);
    const auto has_news = [&] { return ready_.contains(wanted_); };
    while (!drawn_.wait_for(lock, std::chrono::milliseconds(20), has_news)) check_stop();
    if (const auto failure = ready_.at(wanted_).failure) std::rethrow_exception(failure);
    Batch batch = std::move(ready_.extract(wanted_++).mapped().batch);
    // Refilling in bursts takes a core from the training threads less often.
    if (unclaimed_ - wanted_ <= kCapacity / 2) has_room_.notify_all();
    return batch;
  }

 private:
  static constexpr std::int64_t kCapacity = 32;

  struct Drawn {
    Batch batch;
    std::exception_ptr failure;
  };

  void produce(const std::stop_token& stop) {
    Watch watch([&] { return stop.stop_requested(); });
    std::unique_lock lock(mutex_);
    const auto has_room = [&] { return unclaimed_ - wanted_ < kCapacity; };
    for (bool failed = false;
         !failed && has_room_.wait(lock, stop, has_room) && !stop.stop_requested();) {
      const std::int64_t step = unclaimed_++;
      lock.unlock();
      Drawn drawn;
      try {
        drawn.batch = sampler_.sample(step);
      } catch (...) {
        drawn.failure = std::current_exception();
        failed = true;
      }
      lock.lock();
      ready_.emplace(step, std::move(drawn));
      drawn_.notify_one();
    }
  }

  BatchLoader sampler_;
  std::int64_t wanted_;
  std::int64_t unclaimed_;
  std::mutex mutex_;
  std::condition_variable drawn_;
  std::condition_variable_any has_room_;
  std::map<std::int64_t, Drawn> ready_;
  std::vector<std::jthread> producers_;  // Last, so that they stop before the rest is destroyed.
};

}  // namespace crtr

#pragma once

#include <exception>
#include <functional>

#include "core/stopwatch.h"

// Long work calls `check_stop` now and then. Whoever started it can then end it from any depth,
// even inside a domain's generator, which is passed nothing that could say so.
namespace crtr {

class Watch;

/// Unwinds the work up to the watch that stopped it.
struct Stopped : std::exception {
  explicit Stopped(const Watch* watch) : by(watch) {}
  const char* what() const noexcept override { return "the work was stopped"; }

  const Watch* by;
};

/// While it lives, `check_stop` on this thread asks `should_stop`. Watches nest, and all are asked.
class Watch {
 public:
  static constexpr double kUsualInterval = 0.01;

  /// `should_stop` may be empty. It is asked at most once in `interval` seconds.
  explicit Watch(std::function<bool()> should_stop, double interval = kUsualInterval);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

 private:
  friend void check_stop();

  std::function<bool()> should_stop_;
  double interval_;
  Stopwatch since_asked_;
  bool stopped_ = false;
  Watch* outer_;
};

/// While it lives, this thread's watches are not asked: for work that is done for another thread.
class Unwatched {
 public:
  Unwatched();
  Unwatched(const Unwatched&) = delete;
  Unwatched& operator=(const Unwatched&) = delete;
  ~Unwatched();

 private:
  Watch* hidden_;
};

/// Throws Stopped if a watch on this thread says so. It costs about as much as reading the clock.
void check_stop();

/// The same for the inside of a tight loop, which passes its count.
inline void check_stop_at(std::size_t count) {
  if (count % 64 == 63) check_stop();
}

/// Runs `work`, and returns false if `should_stop` cut it short.
template <class Work>
bool run_until(std::function<bool()> should_stop, const Work& work,
               double interval = Watch::kUsualInterval) {
  Watch watch(std::move(should_stop), interval);
  try {
    work();
  } catch (const Stopped& stopped) {
    if (stopped.by != &watch) throw;
    return false;
  }
  return true;
}

/// Runs `work`, and returns false if it was cut short after `seconds`.
template <class Work>
bool run_within(double seconds, const Work& work) {
  return run_until([seconds, clock = Stopwatch()] { return clock.seconds() >= seconds; }, work, 0);
}

}  // namespace crtr

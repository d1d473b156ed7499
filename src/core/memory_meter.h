#pragma once

#include <cstdint>
#include <mutex>
#include <set>

namespace crtr {

/// Holds pieces of work that run side by side to a limit each, by what the system says that the
/// process has taken since the meter was made. So it counts what no one keeps a count of.
class MemoryMeter {
 public:
  /// How often to ask `is_over`: in that time a thread can fill a few megabytes.
  static constexpr double kInterval = 0.002;

  /// One piece of work, for as long as it runs.
  class Share {
   public:
    explicit Share(MemoryMeter& meter);
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share();

    /// The system does not tell threads apart, so the work that has run longest is the one to end.
    bool is_over() const;

   private:
    MemoryMeter& meter_;
    std::uint64_t ticket_ = 0;
  };

  /// `taken_before` was spent on the work before the meter was made.
  explicit MemoryMeter(double megabytes_each, double taken_before = 0);

  double megabytes_taken() const;

 private:
  double each_;
  double start_;
  std::mutex mutex_;
  std::uint64_t tickets_ = 0;
  std::set<std::uint64_t> running_;
};

}  // namespace crtr

#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace crtr {

/// Keeps the uses of one seed apart, so that no test instance is ever a training instance.
enum class Stream : std::uint8_t { general, weights, batches, training, validation, test };

/// SplitMix64. Unlike <random>'s distributions, it gives the same numbers on every platform, and
/// seeding is free, so each batch slot and instance gets a generator of its own.
class Rng {
 public:
  explicit Rng(std::uint64_t seed, Stream stream = Stream::general, std::uint64_t index = 0,
               std::uint64_t slot = 0)
      : state_(
            mix(mix(mix(mix(seed + kStep) + static_cast<std::uint64_t>(stream)) + index) + slot)) {}

  std::uint64_t next() { return mix(state_ += kStep); }

  /// As if `next` had been called `count` times.
  void skip(std::uint64_t count) { state_ += count * kStep; }

  /// Uniform in [0, bound).
  std::size_t below(std::size_t bound) { return next() % bound; }

  /// Uniform in [low, high].
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }

  /// Uniform in [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  bool chance(double probability) { return uniform() < probability; }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;

  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
};

}  // namespace crtr

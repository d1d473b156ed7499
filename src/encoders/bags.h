#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace crtr {

/// One-hot inputs without their zeros, as for an embedding bag: each is the rows of a table that it
/// adds up.
class Bags {
 public:
  /// `run`, unless 0, promises that every bag picks one row from each run of that many.
  void clear(std::size_t run = 0) {
    starts_.assign(1, 0);
    run_ = run;
    weights_.clear();
  }
  void reserve(std::size_t picks) { picks_.resize(std::max(picks_.size(), picks)); }

  /// Room for up to `most` picks, which `close` makes a bag.
  std::uint32_t* open(std::size_t most) {
    if (const std::size_t needed = starts_.back() + most; picks_.size() < needed)
      picks_.resize(2 * needed);
    return picks_.data() + starts_.back();
  }
  void close(const std::uint32_t* end) { starts_.push_back(end - picks_.data()); }
  template <class Picks>
  void add(const Picks& picks) {
    close(std::ranges::copy(picks, open(picks.size())).out);
  }
  /// Either all picks have one, given in their order, or none has.
  void add_weight(float weight) { weights_.push_back(weight); }

  bool has_weights() const { return !weights_.empty(); }
  const float* weights(std::size_t bag) const { return weights_.data() + starts_[bag]; }
  std::size_t count() const { return starts_.size() - 1; }
  std::span<const std::uint32_t> operator[](std::size_t bag) const {
    return {picks_.data() + starts_[bag], starts_[bag + 1] - starts_[bag]};
  }
  std::size_t run() const { return run_; }
  /// Adds a bag's rows of `table` to `sum`, each times its weight.
  template <class Table>
  void add_weighted(std::size_t bag, const Table& table, int width, float* sum) const {
    const float* weight = weights(bag);
    for (const std::uint32_t pick : (*this)[bag]) add_times(table[pick], *weight++, width, sum);
  }
  static void add_times(const float* row, float weight, int width, float* sum) {
    for (int col = 0; col < width; ++col) sum[col] += weight * row[col];
  }

  std::vector<std::uint32_t> scratch;  ///< For whoever writes a bag.

 private:
  std::vector<std::uint32_t> picks_;
  std::vector<float> weights_;
  std::vector<std::size_t> starts_{0};
  std::size_t run_ = 0;
};

}  // namespace crtr

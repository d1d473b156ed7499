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

  std::size_t count() const { return starts_.size() - 1; }
  std::span<const std::uint32_t> operator[](std::size_t bag) const {
    return {picks_.data() + starts_[bag], starts_[bag + 1] - starts_[bag]};
  }
  std::size_t run() const { return run_; }

  std::vector<std::uint32_t> scratch;  ///< For whoever writes a bag.

 private:
  std::vector<std::uint32_t> picks_;
  std::vector<std::size_t> starts_{0};
  std::size_t run_ = 0;
};

}  // namespace crtr

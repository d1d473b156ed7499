#pragma once

#include <memory>

#include "crtr/dataset.h"
#include "data/spool.h"

namespace crtr::data {

/// Rows of values, kept as floats. For a value that starts out large, it also keeps what narrowing
/// lost, until it is known whether that matters.
class StepStore {
 public:
  explicit StepStore(std::size_t width) : width_(width) {}

  std::size_t width() const { return width_; }
  std::size_t count() const { return count_; }
  void add(std::span<const double> rows);
  void read(std::size_t first, std::size_t count, std::vector<double>& rows) const;

  /// Gives these `columns` of each row, less their `origin` if that is not empty.
  Dataset::Fetch fetch(std::vector<std::size_t> columns, std::vector<double> origin) const;

 private:
  std::size_t stored_width() const { return width_ + large_.size(); }
  /// Each row as it is kept: its floats, and then what the large ones lost.
  void append_stored(std::size_t first, std::size_t count, std::vector<float>& out) const;
  void widen(std::span<const float> stored, std::vector<double>& rows) const;

  std::size_t width_;
  std::size_t count_ = 0;
  std::vector<std::size_t> large_;
  std::shared_ptr<Spool> spool_ = std::make_shared<Spool>();
};

}  // namespace crtr::data

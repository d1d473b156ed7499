#pragma once

#include <span>

#include "console.h"
#include "crtr/search.h"

namespace crtr::cli {

/// Shows on a terminal how many instances are done, and how the search that holds up the others
/// stands.
class StatusLine {
 public:
  /// `seconds` is the limit on each instance, or 0.
  explicit StatusLine(double seconds) : seconds_(seconds) {}

  /// The solver is about to be given `searched`, which must last until it returns.
  void begin(std::span<const Instance> searched, std::size_t read_so_far);
  void note_searched() { ++awaited_; }
  void note_reported() { bar_.show(++reported_, read_); }
  /// For `SolverChoices::on_progress`.
  void show(std::size_t index, const Result& so_far) const;

 private:
  double seconds_;
  ProgressBar bar_;
  std::span<const Instance> searched_;
  std::size_t awaited_ = 0, reported_ = 0, read_ = 0;
};

}  // namespace crtr::cli

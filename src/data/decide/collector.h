#pragma once

#include "data/decide/collection.h"
#include "data/decide/extraction.h"
#include "data/decide/keys.h"

namespace crtr::data {

/// Takes parts as readers find them, decides each one's episodes and features, and checks its
/// steps.
class Collector {
 public:
  /// Both must outlive it.
  Collector(const ReadOptions& options, Notes& notes);

  void take(const Part& part);
  /// Throws Error if there are no episodes.
  Collection finish() &&;

 private:
  void take_arranged(const Part& part, const Choices& choices);
  void begin(const Part& part, const Extraction& extraction);
  /// Leaves out the labels among them, and tells the precedent which are needed.
  void sift_named_values();
  void check_same_row(const Part& part, const Extraction& extraction) const;
  void add_episodes(const Part& part, const Extraction& extraction);
  Collection::Episode describe(const Part& part, const Cut& cut, std::size_t track) const;
  void add_steps(const Part& part, const Extraction& extraction, std::size_t first_row,
                 std::span<const double> rows);
  void refuse_value(const Part& part, const Extraction& extraction, std::size_t row,
                    std::size_t step, std::size_t place, double value) const;

  const ReadOptions& options_;
  Notes& notes_;
  Precedent precedent_;
  Collection all_;
  IgnoredNames ignored_;
  double unpacked_ = 0;      ///< Of the file that is being read.
  double last_count_ = NAN;  ///< Of the last episode's steps.
  /// Where the episode in hand began to hold nothing but NaN, which is padding if it stays so.
  std::optional<std::size_t> blank_from_;
};

}  // namespace crtr::data

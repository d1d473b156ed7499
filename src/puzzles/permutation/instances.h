#pragma once

#include <map>

#include "puzzles/permutation/group.h"

namespace crtr::perm {

template <class Value>
using ByName = std::map<std::string, Value, std::less<>>;

/// A state is each place's kind, in two bytes. The context is the count of wildcards.
Problem problem_from(const Kinds& kinds, int wildcards);

/// The ways to arrange a goal's labels, which are numbered in the order that it first has them.
class Arrangements {
 public:
  explicit Arrangements(const Labels& goal);

  const Kinds& goal() const { return goal_; }
  int kinds() const { return static_cast<int>(labels_.size()); }
  const std::string& label_of(int kind) const { return labels_[kind]; }
  bool has(std::string_view label) const { return kind_of_.contains(label); }

  /// Throws Error unless `start` has the goal's labels, each as often.
  Problem problem_of(const Labels& start, int wildcards) const;

 private:
  ByName<Cell> kind_of_;
  Labels labels_;
  Kinds goal_;
};

/// Lines of labels or Kaggle's rows. For a puzzle of pieces, also scrambles and patterns.
void read_instances(const Puzzle& puzzle, int wildcards, Lines& lines,
                    const OnInstance& on_instance);

}  // namespace crtr::perm

#pragma once

#include "data/decide/plan.h"
#include "data/decide/selection.h"
#include "data/decide/step_store.h"

namespace crtr::data {

/// Everything that has been read, before the values have had their say.
struct Collection {
  /// One value of a row.
  struct Value {
    std::size_t array;  ///< Its place in `arrays`.
    std::size_t index;  ///< Within that.
    Wanted wanted;
  };
  struct Array {
    std::string name;
    std::size_t width;
  };

  std::vector<Array> arrays;
  std::vector<Value> values;
  bool is_table = false;
  Layout cells;  ///< Categorical if the data is a puzzle's.
  /// Of the values that are wanted at all.
  std::optional<StepStore> steps;
  std::vector<std::size_t> starts{0};
  std::vector<std::string> files;
  std::vector<Provenance::Episode> episodes;
  /// Of every step, or of none.
  std::shared_ptr<Spool> frames = std::make_shared<Spool>(limits::kMegabyte);

  std::string name_of(const Value& value) const;
};

/// Takes parts as readers find them, decides each one's episodes and features, and checks its
/// steps.
class Collector {
 public:
  /// Both must outlive it. `tick` counts bytes of work.
  Collector(const Wishes& wishes, Notes& notes, std::function<void(std::size_t)> tick);

  void take(const Part& part);
  /// Throws Error if there are no episodes.
  Collection finish() &&;

 private:
  void begin(const Part& part, const Plan& plan);
  void check_same_row(const Part& part, const Plan& plan) const;
  void add_episodes(const Part& part, const Plan& plan);
  void add_steps(const Part& part, const Plan& plan, std::size_t first_row,
                 std::span<const double> rows);
  void refuse_value(const Part& part, const Plan& plan, std::size_t row, std::size_t step,
                    std::size_t place, double value) const;

  const Wishes& wishes_;
  Notes& notes_;
  std::function<void(std::size_t)> tick_;
  Precedent precedent_;
  Collection all_;
  double unpacked_ = 0;      ///< Of the file that is being read.
  double last_count_ = NAN;  ///< Of the last episode's steps.
};

/// Leaves out the values that only count time, centres those that need it, and warns of oddities.
Dataset conclude(Collection all, const Wishes& wishes, Notes& notes);

}  // namespace crtr::data

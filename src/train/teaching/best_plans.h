#pragma once

#include <filesystem>

#include "train/teaching/knowledge.h"

namespace crtr {

/// The cheapest plan for each instance, in a run's folder. A new one is appended to a second file
/// at once, so that a kill loses none, and `tidy` later moves it to its place.
class BestPlans {
 public:
  /// Takes up the plans that the folder has.
  BestPlans(std::filesystem::path folder, const Domain& domain,
            std::span<const Instance> instances);

  const std::vector<InstanceRecord>& all() const { return best_; }
  std::size_t solved() const;

  /// Keeps what is new in `record`.
  void offer(std::size_t instance, const InstanceRecord& record);
  /// Writes a line for each instance, in their order, as `crtr verify` takes them.
  void tidy();

 private:
  bool take(std::size_t instance, const InstanceRecord& record);
  void read(std::string_view file);
  const std::string& line_for(std::size_t instance);

  std::filesystem::path folder_;
  const Domain& domain_;
  std::span<const Instance> instances_;
  std::vector<InstanceRecord> best_;
  std::vector<std::string> lines_;  ///< Empty where the plan has changed since.
};

}  // namespace crtr

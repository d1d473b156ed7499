#pragma once

#include "crtr/train.h"

namespace crtr {

/// A run's options, with the instances, the labels and the model to start from taken from its
/// folder if it resumes without them. All peers must make one.
class RunInputs {
 public:
  explicit RunInputs(RunOptions given);
  RunInputs(const RunInputs&) = delete;
  RunInputs& operator=(const RunInputs&) = delete;
  ~RunInputs() = default;

  RunOptions options;
  bool of_version_1 = false;  ///< It resumes a run whose first checkpoint was of version 1.

 private:
  std::vector<Instance> instances_;
  std::vector<Demonstration> plans_;
  Model start_;
};

/// Puts those into the folder.
void write_inputs(const RunOptions& options, const Reading& reading);

}  // namespace crtr

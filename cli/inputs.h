#pragma once

#include <string>
#include <vector>

#include "commands.h"
#include "crtr/domain.h"
#include "crtr/model.h"
#include "crtr/recipe.h"
#include "crtr/search.h"
#include "domain/instance_files.h"
#include "io/packing.h"

// From options to the things that commands work on.
namespace crtr::cli {

/// The instances that a command was given, in files or written out. Both arguments must outlive it.
class InstanceSource {
 public:
  InstanceSource(const Domain& domain, const InstanceOptions& options);

  std::span<const InstanceFile> files() const { return files_; }
  /// Throws Error for a file that has none. `on_wait` runs whenever a pipe has no more for now.
  void for_each(const ReadingLimits& limits, const OnInstance& visit,
                const std::function<void()>& on_wait = {}) const;

 private:
  const Domain& domain_;
  const InstanceOptions& options_;
  std::vector<InstanceFile> files_;
};

/// What a run is to teach itself on.
struct TrainingInstances {
  std::vector<Instance> instances;
  std::vector<Demonstration> plans;  ///< Those that lay beside their instances.

  friend auto fields_of(Either<TrainingInstances> auto& h) {
    return std::tie(h.instances, h.plans);
  }
};

/// All the instances in these files, and in the files of these folders. Says which are invalid.
TrainingInstances gather_instances(const Domain& domain, const std::vector<std::string>& paths);

}  // namespace crtr::cli

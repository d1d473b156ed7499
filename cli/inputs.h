#pragma once

#include <string>
#include <vector>

#include "commands.h"
#include "crtr/domain.h"
#include "crtr/model.h"
#include "crtr/recipe.h"
#include "crtr/search.h"
#include "io/packing.h"

// From options to the things that commands work on.
namespace crtr::cli {

/// Throws Error if there are none. `on_wait` runs whenever a pipe has no more for now.
void for_each_instance(const Domain& domain, const InstanceOptions& options,
                       const OnInstance& visit, const std::function<void()>& on_wait = {});
std::vector<Instance> read_instances(const Domain& domain, const InstanceOptions& options);

/// What a run is to teach itself on.
struct Homework {
  std::vector<Instance> instances;
  std::vector<Demonstration> plans;  ///< Those that lay beside their instances.

  friend auto fields_of(Either<Homework> auto& h) { return std::tie(h.instances, h.plans); }
};

/// All the instances in these files, and in the files of these folders. Says which are invalid.
Homework gather_instances(const Domain& domain, const std::vector<std::string>& paths);

}  // namespace crtr::cli

#pragma once

#include <map>

#include "crtr/search.h"
#include "domain/instance_files.h"

namespace crtr::cli {

/// The files of `solve --plans`. None is left with a plan that is not this command's, and no plan
/// is lost: one that gets no successor moves to the same name with .old after it.
class PlanFiles {
 public:
  /// `place` is a folder if it ends in a slash. Throws Error if a plan would replace another kind
  /// of file.
  PlanFiles(std::filesystem::path place, std::span<const InstanceFile> tasks);

  bool can_replace(const Instance& task) const;
  void record(const Domain& domain, const Instance& task, const Result& result,
              const std::string& moves);

 private:
  std::filesystem::path file_for(const std::string& task) const;

  std::filesystem::path place_;
  std::map<std::string, std::filesystem::path> names_;
};

/// Until its successor is written, so that it looks current after no error, signal or kill.
void set_plan_aside(const std::filesystem::path& file);

}  // namespace crtr::cli

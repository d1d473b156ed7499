#pragma once

#include <map>

#include "progress/reference.h"

namespace crtr::progress {

/// Whether the files sort the episodes into tasks. Where most have a name of their own, the names
/// only describe them.
bool has_tasks(const Dataset& data);

/// What stands before the names of a task's tensors. It does not give the task's words away.
std::string prefix_of(std::string_view task, std::uint32_t salt);

/// A model's reference for each of its tasks.
class References {
 public:
  /// Throws Error if the model has none, or one that does not fit it.
  explicit References(const Model& model);

  /// By their prefixes. A model that does not tell tasks apart has one, with an empty prefix.
  const std::map<std::string, Reference>& all() const { return by_prefix_; }
  /// Null if the model never saw the task.
  const Reference* find(std::string_view task) const;
  /// Throws Error if it never saw the episode's.
  const Reference& of(const Dataset& data, std::size_t episode) const;
  /// From now on every episode is taken for one of `task`.
  void keep_only(const std::string& task);

 private:
  std::uint32_t salt_;
  std::map<std::string, Reference> by_prefix_;
};

}  // namespace crtr::progress

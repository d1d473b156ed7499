#pragma once

#include "data/decide/collection.h"
#include "data/spool.h"

namespace crtr::data {

/// For each episode of the cut, whether the part calls it a success: once for all, or at any step.
std::vector<std::optional<bool>> success_labels(const Part& part, const Cut& cut);

/// For each episode of the cut, the task at its first step, or nothing.
std::vector<std::string> task_labels(const Part& part, const Cut& cut);
/// For each episode of the cut, whether a column or an attribute called `split` holds it out.
std::vector<std::optional<bool>> split_labels(const Part& part, const Cut& cut);

/// Appends a Provenance::Frame for each step, if the part has LeRobot's columns.
void add_frames(const Part& part, const Cut& cut, Spool& frames);

/// Where two episodes have the same id, puts the names of their files or data sets before all.
void make_ids_unique(Collection& all);

}  // namespace crtr::data

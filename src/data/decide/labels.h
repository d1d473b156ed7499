#pragma once

#include "data/decide/cut.h"
#include "data/spool.h"

namespace crtr::data {

/// For each episode of the cut, whether the part calls it a success: once for all, or at any step.
std::vector<std::optional<bool>> success_labels(const Part& part, const Cut& cut);

/// Appends a Provenance::Frame for each step, if the part has LeRobot's columns.
void add_frames(const Part& part, const Cut& cut, Spool& frames);

/// Where two episodes have the same id, puts their files' names before all.
void make_ids_unique(const std::vector<std::string>& files,
                     std::vector<Provenance::Episode>& episodes);

}  // namespace crtr::data

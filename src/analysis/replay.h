#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "analysis/assessment.h"

namespace crtr {

/// What page/replay.js needs to step through the plan for one instance of a trial.
nlohmann::json replay_of(const std::string& label, const TrialResults& trial, std::size_t index);

}  // namespace crtr

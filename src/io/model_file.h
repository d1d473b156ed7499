#pragma once

#include <nlohmann/json_fwd.hpp>

#include "crtr/model.h"

namespace crtr {

/// Everything in a model but its tensors, as its file and `crtr info` give it.
nlohmann::ordered_json describe(const Model& model);

}  // namespace crtr

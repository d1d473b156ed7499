#pragma once

#include <nlohmann/json_fwd.hpp>

#include "io/safetensors.h"

namespace crtr {

constexpr ArchiveFormat kModelFormat{"crtr-model", 4};

std::string format_model(const Model& model);
Model parse_model(std::string_view bytes);

/// Everything in a model but its tensors, as its file and `crtr info` give it.
nlohmann::ordered_json describe(const Model& model);

}  // namespace crtr

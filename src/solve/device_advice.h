#pragma once

#include <string>

#include "crtr/model.h"

namespace crtr {

/// Why a GPU will likely score this search more slowly than the engine, or nothing.
std::string why_gpu_is_slower(const Architecture& network, const SearchSettings& settings,
                              std::size_t instances);

}  // namespace crtr

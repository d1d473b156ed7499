#pragma once

#include <optional>

#include "crtr/dataset.h"
#include "crtr/model.h"

namespace crtr {

/// The episodes of a data set, by what they were to a model.
struct Acquaintance {
  std::vector<std::size_t> trained_on;  ///< Copies of those too.
  std::vector<std::size_t> held_out;
  std::vector<std::size_t> others;
};

/// Empty for an old model that cannot tell.
std::optional<Acquaintance> recognise(const Model& model, const Dataset& data);

}  // namespace crtr

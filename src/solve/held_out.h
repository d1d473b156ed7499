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

/// A model without fingerprints knows its episodes only if all are there in their order, with at
/// most one run of others among them. Otherwise the result is empty.
std::optional<Acquaintance> recognise(const Model& model, const Dataset& data);

}  // namespace crtr

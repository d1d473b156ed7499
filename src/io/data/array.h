#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crtr/observations.h"

namespace crtr {

/// Numbers from a user's file, in C order.
struct Array {
  std::vector<std::size_t> shape;
  std::vector<float> values;
};

/// The values in one step of an array whose first `leading` dimensions count episodes and steps.
/// Throws Error if the rest looks like an image.
std::size_t values_per_step(const std::vector<std::size_t>& shape, std::size_t leading);

/// Episodes by steps by values, each cut to its entry in `lengths` if those are given.
Trajectories from_padded(const Array& observations, const std::optional<Array>& lengths);

/// Steps by values. An episode ends wherever any of the flag arrays that `find` has is set.
Trajectories from_flat(Array observations,
                       const std::function<std::optional<Array>(const std::string&)>& find);

}  // namespace crtr

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data/dataset_builder.h"

namespace crtr {

/// Numbers from a user's file, which can be read once, in C order.
struct Array {
  std::vector<std::size_t> shape;
  /// Fills its argument with the next values.
  std::function<void(std::span<float>)> read;

  /// The number of values, as a real number because it may be too large for any other kind.
  double count() const;
};

/// Throws Error if `stored` bytes would unpack to more than the limits allow.
void check_expansion(double stored, double unpacked);

/// The values in one step of an array whose first `leading` dimensions count episodes and steps.
/// Throws Error if the rest looks like an image.
std::size_t values_per_step(const std::vector<std::size_t>& shape, std::size_t leading);

/// Steps by values, from arrays with the same number of steps. It must be read in whole steps.
Array side_by_side(std::vector<Array> parts);

/// Adds the next `steps` steps of `array` to the current episode.
void add_steps(const Array& array, std::size_t steps, DatasetBuilder& builder);

// The next two keep a layout that the builder has already, if it fits.

/// Episodes by steps by values, each cut to its entry in `lengths` if those are given.
void add_padded(const Array& observations, const std::optional<Array>& lengths,
                DatasetBuilder& builder);

/// Steps by values. An episode ends wherever any of the flag arrays that `find` has is set.
void add_flat(const Array& observations,
              const std::function<std::optional<Array>(const std::string&)>& find,
              DatasetBuilder& builder);

}  // namespace crtr

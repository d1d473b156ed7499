#pragma once

#include <ATen/core/Tensor.h>

#include <memory>

#include "encoders/encoder.h"

namespace crtr::torch_backend {

/// A batch's one-hot inputs, if it has any. A backward pass keeps them alive.
struct BagsOf {
  BagsOf() = default;
  BagsOf(const Architecture& network, const Observations& inputs);

  /// The table's rows for each input, window or term. Those that recur may be here only once.
  std::shared_ptr<Bags> of_parts = std::make_shared<Bags>();
  /// Each input's windows or terms.
  std::shared_ptr<Bags> of_inputs = std::make_shared<Bags>();
};

/// For each bag, the sum of the rows of `table` that it picks. Its picks must be in order,
/// unless they have weights.
at::Tensor sum_of_rows(const std::shared_ptr<const Bags>& bags, const at::Tensor& table);

/// `cells` as a tensor of 0 and 1, with the categories as a new last dimension.
at::Tensor one_hot(const at::Tensor& cells, int categories);

}  // namespace crtr::torch_backend

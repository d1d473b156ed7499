#pragma once

#include <ATen/core/Tensor.h>

#include "model/bags.h"

namespace crtr::torch_backend {

/// For each bag, the sum of the rows of `table` that it picks.
at::Tensor sum_of_rows(const Bags& bags, const at::Tensor& table);

/// For each of `owners` inputs, the sum of the `rows` of its bags.
at::Tensor sum_by_owner(const at::Tensor& rows, const Bags& bags, std::size_t owners);

/// `cells` as a tensor of 0 and 1, with the categories as a new last dimension.
at::Tensor one_hot(const at::Tensor& cells, int categories);

}  // namespace crtr::torch_backend

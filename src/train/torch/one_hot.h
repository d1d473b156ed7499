#pragma once

#include <ATen/core/Tensor.h>

namespace crtr::torch_backend {

/// `one_hot(cells).flatten(1) @ table` without the zeros. `cells` is int32, batch by cells, and the
/// table has `categories` rows for each cell.
at::Tensor one_hot_product(const at::Tensor& cells, const at::Tensor& table, int categories);

/// The same as a tensor of 0 and 1, with the categories as a new last dimension.
at::Tensor one_hot(const at::Tensor& cells, int categories);

}  // namespace crtr::torch_backend

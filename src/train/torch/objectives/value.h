#pragma once

#include "train/torch/objectives/objective.h"

namespace crtr::torch_backend {

/// Approximate value iteration: squared error against the least of `known`, where that is not
/// negative, and each child's value plus the cost of the move to it. Accuracy is the share within
/// half a move.
Loss value_loss(const at::Tensor& values, const at::Tensor& known, const at::Tensor& child_values,
                const at::Tensor& parents, const at::Tensor& costs);

}  // namespace crtr::torch_backend

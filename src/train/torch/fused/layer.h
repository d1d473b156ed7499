#pragma once

#include <ATen/core/Tensor.h>

#include "crtr/model.h"
#include "engine/kernels.h"

namespace crtr::torch_backend {

/// The parts of a dense layer. Any but the bias may be left out.
struct LayerWeights {
  at::Tensor matrix, bias;  ///< Input first. With no matrix, the inputs are the product.
  at::Tensor gain, shift;   ///< With these it is normalised, and has a ReLU or a `residual`.
  at::Tensor gate_matrix, gate_bias;
};

/// Whether `fused_layer` takes this network's layers, and is faster there than LibTorch.
bool can_fuse(const Architecture& network);

/// A whole layer in fp32 on the CPU, some rows at a time, so that each way reads memory once.
at::Tensor fused_layer(const at::Tensor& inputs, const LayerWeights& weights,
                       const at::Tensor& residual = {});

inline engine::Rows<float> rows_of(const at::Tensor& matrix) {
  if (!matrix.defined()) return {};
  return {matrix.data_ptr<float>(), static_cast<std::size_t>(matrix.stride(0))};
}

}  // namespace crtr::torch_backend

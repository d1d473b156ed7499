#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <string>

#include "crtr/model.h"

namespace crtr::torch_backend {

using NamedTensors = std::map<std::string, at::Tensor>;

at::Tensor to_torch(const Tensor& tensor, at::Device device);
Tensor from_torch(const at::Tensor& tensor);

/// The encoders, as functions of a Model's tensors.
class Network {
 public:
  /// Takes each tensor from `prefix + name`.
  Network(const Architecture& architecture, const Tensors& tensors, const std::string& prefix,
          at::Device device, bool bfloat16);

  /// Real-valued inputs must be standardised already. Training updates the batch-norm statistics.
  at::Tensor forward(const Observations& inputs, bool training) const;

  const NamedTensors& tensors() const { return tensors_; }

 private:
  at::Tensor dense_stem(const at::Tensor& inputs) const;
  at::Tensor conv_inputs(const at::Tensor& cells, const Layout& board) const;
  at::Tensor transform(const at::Tensor& inputs, const std::string& layer) const;
  at::Tensor normalize(const at::Tensor& inputs, const std::string& layer, bool training) const;

  Architecture architecture_;
  at::Device device_;
  at::ScalarType product_type_;
  NamedTensors tensors_;
};

}  // namespace crtr::torch_backend

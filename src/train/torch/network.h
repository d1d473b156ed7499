#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <optional>
#include <string>

#include "crtr/model.h"
#include "model/bags.h"
#include "train/torch/symmetry.h"

namespace crtr::torch_backend {

using NamedTensors = std::map<std::string, at::Tensor>;

/// Throws Error if there is no such device. `gpu` counts round the machine's GPUs.
at::Device torch_device(Device device, int gpu);

at::Tensor to_torch(const Tensor& tensor, at::Device device);
Tensor from_torch(const at::Tensor& tensor);

/// The encoders, as functions of a Model's tensors.
class Network {
 public:
  /// Takes each tensor from `prefix + name`.
  Network(const Architecture& architecture, const Tensors& tensors, const std::string& prefix,
          at::Device device, bool bfloat16, bool symmetric = false);

  /// Real-valued inputs must be standardised already. Training updates the batch-norm statistics.
  at::Tensor forward(const Observations& inputs, bool training) const;

  at::Device device() const { return device_; }
  bool uses_bfloat16() const { return product_type_ == at::kBFloat16; }

  /// What the optimiser changes. A symmetric network keeps only an eighth of each tensor.
  const NamedTensors& tensors() const { return tensors_; }
  /// A tensor as a Model has it.
  at::Tensor whole(const std::string& name) const;

 private:
  at::Tensor stem(const Observations& inputs, const Bags& bags) const;
  at::Tensor blocks(at::Tensor trunk, int first_layer, int end_layer, bool training) const;
  at::Tensor conv_inputs(const at::Tensor& cells, const Layout& board) const;
  at::Tensor transform(const at::Tensor& inputs, const std::string& layer) const;
  at::Tensor normalize(const at::Tensor& inputs, const std::string& layer, bool training) const;

  Architecture architecture_;
  at::Device device_;
  at::ScalarType product_type_;
  std::optional<Symmetry> symmetry_;
  NamedTensors tensors_;
};

}  // namespace crtr::torch_backend

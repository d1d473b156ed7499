#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <optional>
#include <string>

#include "crtr/model.h"
#include "train/torch/fused/layer.h"
#include "train/torch/inputs.h"
#include "train/torch/moves.h"
#include "train/torch/sparse.h"
#include "train/torch/symmetry.h"

namespace crtr::torch_backend {

using NamedTensors = std::map<std::string, at::Tensor>;

/// Throws Error if there is no such device. `gpu` counts round the machine's GPUs.
at::Device torch_device(Device device, int gpu);

at::Tensor to_torch(const Tensor& tensor, at::Device device);
Tensor from_torch(const at::Tensor& tensor);

/// How a network does its arithmetic.
struct Arithmetic {
  bool bfloat16 = false;
  bool symmetric = false;
  /// On the CPU: an input that recurs is read once, and layers are fused if they can be.
  bool shortcuts = false;
  /// Cells go to the device as they are, and become one-hot inputs there.
  bool sends_cells = false;
};

/// The trunks, as functions of a Model's tensors.
class Network {
 public:
  /// Takes each tensor from `prefix + name`.
  Network(const Architecture& architecture, const Tensors& tensors, const std::string& prefix,
          at::Device device, Arithmetic arithmetic = {});

  /// Real-valued inputs must be standardised already. Training updates the batch-norm statistics.
  at::Tensor forward(const Inputs& inputs, bool training) const;
  /// The observations must outlive the result.
  Inputs take(const Observations& observations) const;

  at::Device device() const { return device_; }
  Arithmetic arithmetic() const { return arithmetic_; }

  /// What the optimiser changes. A symmetric network keeps only an eighth of each tensor.
  const NamedTensors& tensors() const { return tensors_; }
  /// A tensor as a Model has it.
  at::Tensor whole(const std::string& name) const;

 private:
  at::Tensor encode(const Inputs& inputs, bool training) const;
  at::Tensor stem(const Inputs& inputs, const BagsOf& bags, bool training) const;
  LayerWeights weights_of(const std::string& layer) const;
  at::Tensor blocks(at::Tensor trunk, int first_layer, int end_layer, bool training) const;
  at::Tensor conv_inputs(const at::Tensor& cells, const Layout& board) const;
  at::Tensor transform(const at::Tensor& inputs, const std::string& layer) const;
  at::Tensor normalize(const at::Tensor& inputs, const std::string& layer, bool training) const;

  Architecture architecture_;
  at::Device device_;
  Arithmetic arithmetic_;
  bool conv_;
  bool fuses_;
  at::ScalarType product_type_;
  std::optional<Symmetry> symmetry_;
  std::shared_ptr<const MovesTrunk> moves_;
  NamedTensors tensors_;
};

}  // namespace crtr::torch_backend

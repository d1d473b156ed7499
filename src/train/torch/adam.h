#pragma once

#include <array>
#include <vector>

#include "train/torch/network.h"

namespace crtr::torch_backend {

/// AdamW in one fused pass over each tensor.
class Adam {
 public:
  /// Takes its moments from `state` if they are there.
  Adam(const NamedTensors& tensors, const Tensors& state, double weight_decay);

  /// Applies and clears the gradients. `step` counts from 0.
  void update(std::int64_t step, double learning_rate);
  void save(Tensors& state) const;

 private:
  struct Group {
    double weight_decay = 0;
    std::vector<at::Tensor> weights, means, squares;
  };

  std::array<Group, 2> groups_;  // Vectors, then matrices.
  NamedTensors moments_;
};

}  // namespace crtr::torch_backend

#pragma once

#include <array>
#include <vector>

#include "crtr/recipe.h"
#include "train/torch/soap.h"

namespace crtr::torch_backend {

/// AdamW in one fused pass over each tensor, with SOAP for the matrices if the recipe says so.
class Optimizer {
 public:
  /// Takes its moments from `state` if they are there.
  Optimizer(const NamedTensors& tensors, const Tensors& state, const Recipe& recipe);

  /// Applies and clears the gradients. `step` counts from 0.
  void update(std::int64_t step, double learning_rate);
  void save(Tensors& state) const;

 private:
  struct Group {
    double weight_decay = 0;
    std::vector<at::Tensor> weights, means, squares;
  };

  std::array<Group, 2> groups_;  // Vectors, then matrices.
  std::vector<std::pair<at::Tensor, Soap>> rotated_;
  NamedTensors moments_;
};

}  // namespace crtr::torch_backend

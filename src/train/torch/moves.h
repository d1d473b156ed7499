#pragma once

#include <ATen/core/Tensor.h>

#include <map>

#include "crtr/model.h"
#include "engine/packer.h"

namespace crtr::torch_backend {

/// The trunk of the moves encoder.
class MovesTrunk {
 public:
  MovesTrunk(const Architecture& network, const Tensors& tensors, const std::string& prefix);

  /// A row of logits for each state, filled up to the most moves with ones that cannot win. Where
  /// it learns a distance, that matrix is stacked on one of distances.
  at::Tensor forward(const Observations& rows,
                     const std::map<std::string, at::Tensor>& weights) const;

 private:
  Architecture network_;
  engine::Packer packer_{engine::best_kernels()};
  engine::MoveInputs inputs_;
};

}  // namespace crtr::torch_backend

#pragma once

#include <ATen/core/Tensor.h>

#include <string>

#include "crtr/model.h"

namespace crtr::torch_backend {

/// D4 equivariance: ties a window network's weights so that turning or mirroring the board only
/// reorders its units, and changes no distance. Each example then teaches all eight of its images
/// at no extra cost. A layer's units form eight equal groups, one for each image; only the first is
/// free.
class Symmetry {
 public:
  Symmetry(const Architecture& network, at::Device device);

  static at::Tensor free_part(const std::string& name, const at::Tensor& whole);
  at::Tensor whole(const std::string& name, const at::Tensor& free) const;

 private:
  /// For each input of a layer and each group, the input whose free weights it takes.
  at::Tensor stem_sources_, unit_sources_;
};

}  // namespace crtr::torch_backend

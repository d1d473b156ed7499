#pragma once

#include <array>
#include <string>

#include "train/torch/network.h"

namespace crtr::torch_backend {

/// SOAP (Vyas et al., 2024) for one matrix: Adam in the eigenbases of the gradient's row and column
/// covariances. A step costs more than Adam's, and far fewer are needed.
class Soap {
 public:
  /// Takes its statistics from `state` if they are there.
  Soap(const std::string& name, const at::Tensor& weight, const Tensors& state,
       int longest_rotated_side);

  void update(const at::Tensor& gradient, std::int64_t step, double learning_rate,
              double weight_decay);
  const NamedTensors& statistics() const { return statistics_; }

 private:
  /// Undefined for a side too long to be worth rotating.
  struct Side {
    at::Tensor covariance;
    at::Tensor basis;
  };

  at::Tensor into_bases(at::Tensor matrix) const;
  at::Tensor out_of_bases(at::Tensor matrix) const;
  void refresh_bases(bool first);

  at::Tensor weight_;
  at::Tensor mean_, square_;  // Both in the rotated space.
  std::array<Side, 2> sides_;
  NamedTensors statistics_;
};

}  // namespace crtr::torch_backend

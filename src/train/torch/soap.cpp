#include "train/torch/soap.h"

#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/linalg_qr.h>

#include <cmath>

namespace crtr::torch_backend {
namespace {

constexpr double kMeanDecay = 0.95;
constexpr double kSquareDecay = 0.99;
constexpr double kCovarianceDecay = 0.95;
constexpr double kEpsilon = 1e-10;
constexpr double kLargestRatio = 5;  // In fixed bases, these decays keep it under 2.
// The eigenbases drift slowly, so they are seldom refreshed.
constexpr std::int64_t kStepsPerCovariance = 4;
constexpr std::int64_t kStepsPerRefresh = 40;

}  // namespace

Soap::Soap(const std::string& name, const at::Tensor& weight, const Tensors& state,
           int longest_rotated_side)
    : weight_(weight.detach().flatten(1)) {
  const auto restored = [&](const std::string& part, const at::Tensor& initial) {
    const std::string key = "soap." + part + "." + name;
    return statistics_[key] =
               state.contains(key) ? to_torch(state.at(key), initial.device()) : initial;
  };
  mean_ = restored("mean", weight_.new_zeros(weight_.sizes()));
  square_ = restored("square", weight_.new_zeros(weight_.sizes()));
  for (int axis = 0; axis < 2; ++axis) {
    const std::int64_t size = weight_.size(axis);
    if (size > longest_rotated_side) continue;
    sides_.at(axis) = {
        restored("covariance" + std::to_string(axis), weight_.new_zeros({size, size})),
        restored("basis" + std::to_string(axis), at::eye(size, weight_.options()))};
  }
}

at::Tensor Soap::into_bases(at::Tensor matrix) const {
  if (sides_[0].basis.defined()) matrix = sides_[0].basis.t().mm(matrix);
  return sides_[1].basis.defined() ? matrix.mm(sides_[1].basis) : matrix;
}

at::Tensor Soap::out_of_bases(at::Tensor matrix) const {
  if (sides_[0].basis.defined()) matrix = sides_[0].basis.mm(matrix);
  return sides_[1].basis.defined() ? matrix.mm(sides_[1].basis.t()) : matrix;
}

/// After the first time, one power iteration: it keeps each direction matched to its variance.
void Soap::refresh_bases(bool first) {
  const at::Tensor mean = out_of_bases(mean_);
  for (int axis = 0; axis < 2; ++axis) {
    const auto& [covariance, basis] = sides_.at(axis);
    if (!basis.defined()) continue;
    if (first) {
      basis.copy_(std::get<1>(at::linalg_eigh(covariance.to(at::kDouble))).flip(1));
      continue;
    }
    const at::Tensor stretched = covariance.mm(basis);
    const at::Tensor order = stretched.mul(basis).sum(0).argsort(true, 0, true);
    square_.copy_(square_.index_select(axis, order));
    basis.copy_(std::get<0>(at::linalg_qr(stretched.index_select(1, order))));
  }
  mean_.copy_(into_bases(mean));
}

void Soap::update(const at::Tensor& gradient, std::int64_t step, double learning_rate,
                  double weight_decay) {
  const at::Tensor matrix = gradient.flatten(1);
  for (int axis = 0; axis < 2 && step % kStepsPerCovariance == 0; ++axis) {
    const at::Tensor rows = axis == 0 ? matrix : matrix.t();
    const at::Tensor& covariance = sides_.at(axis).covariance;
    if (covariance.defined())
      covariance.addmm_(rows, rows.t(), kCovarianceDecay, 1 - kCovarianceDecay);
  }
  if (step % kStepsPerRefresh == 0) refresh_bases(step == 0);

  const at::Tensor rotated = into_bases(matrix);
  mean_.lerp_(rotated, 1 - kMeanDecay);
  square_.lerp_(rotated.square(), 1 - kSquareDecay);
  const auto steps = static_cast<double>(step + 1);
  const double correction =
      std::sqrt(1 - std::pow(kSquareDecay, steps)) / (1 - std::pow(kMeanDecay, steps));
  // New bases can turn the mean into a direction that has seen no gradient, and so has no variance.
  const at::Tensor change =
      out_of_bases(mean_.div(square_.sqrt().add_(kEpsilon)).clamp_(-kLargestRatio, kLargestRatio));
  if (weight_decay > 0) weight_.mul_(1 - learning_rate * weight_decay);
  weight_.sub_(change, learning_rate * correction);
}

}  // namespace crtr::torch_backend

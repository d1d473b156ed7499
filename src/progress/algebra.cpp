#include "progress/algebra.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <cmath>
#include <numeric>

namespace crtr::progress {
namespace {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

auto view(std::span<const float> values) {
  return Eigen::Map<const Eigen::VectorXf>(values.data(), std::ssize(values));
}

/// A column for each point.
Matrix columns_of(const Points& points) {
  return Eigen::Map<const Eigen::MatrixXf>(points.values.data(),
                                           static_cast<Eigen::Index>(points.width),
                                           static_cast<Eigen::Index>(points.count()))
      .cast<double>();
}

Matrix scatter(const Matrix& centred) { return centred * centred.transpose(); }

/// Returns their mean, and their variance with `slack` added.
std::pair<Vector, Matrix> gaussian_of(const Points& points, double slack) {
  const Matrix columns = columns_of(points);
  const Vector mean = columns.rowwise().mean();
  Matrix variance = scatter(columns.colwise() - mean) / static_cast<double>(points.count());
  variance.diagonal().array() += slack;
  return {mean, variance};
}

std::vector<float> narrowed(const Matrix& values) {
  return {values.data(), values.data() + values.size()};
}

}  // namespace

float distance(std::span<const float> from, std::span<const float> to) {
  return (view(from) - view(to)).norm();
}

void squared_distances(const Points& points, std::span<const float> point,
                       std::vector<float>& out) {
  out.resize(points.count());
  for (std::size_t row = 0; row < out.size(); ++row)
    out[row] = (view(points[row]) - view(point)).squaredNorm();
}

float Linear::operator()(std::span<const float> point) const {
  return static_cast<float>(
      std::inner_product(point.begin(), point.end(), weights.begin(), double{weights.back()}));
}

Linear ridge(const Points& inputs, std::span<const float> targets, double penalty) {
  Matrix centred = columns_of(inputs);
  const Vector mean = centred.rowwise().mean();
  centred.colwise() -= mean;
  const Vector wanted = view(targets).cast<double>();
  Matrix normal = scatter(centred);
  normal.diagonal().array() += penalty;
  const Vector weights = normal.llt().solve(centred * wanted);
  Linear fitted{narrowed(weights)};
  fitted.weights.push_back(static_cast<float>(wanted.mean() - weights.dot(mean)));
  return fitted;
}

float Metric::operator()(std::span<const float> point) const {
  const Eigen::VectorXf offset = view(point) - view(centre);
  double squares = 0;
  for (std::size_t row = 0; row < directions.count(); ++row) {
    const double along = view(directions[row]).dot(offset);
    squares += along * along;
  }
  return static_cast<float>(std::sqrt(squares));
}

Metric in_deviations(const Points& points, double slack) {
  const auto [centre, variance] = gaussian_of(points, slack);
  const Matrix directions =
      variance.llt().matrixU().solve(Matrix::Identity(centre.size(), centre.size()));
  return {narrowed(centre), {points.width, narrowed(directions)}};
}

Metric contrast(const Points& tight, const Points& offsets, double slack, double least_ratio) {
  const auto [centre, narrow] = gaussian_of(tight, slack);
  const Matrix broad = scatter(columns_of(offsets)) / static_cast<double>(offsets.count());
  const Eigen::GeneralizedSelfAdjointEigenSolver<Matrix> solved(broad, narrow);
  Matrix directions = solved.eigenvectors();
  for (Eigen::Index i = 0; i < directions.cols(); ++i)
    directions.col(i) *=
        std::sqrt(1 - least_ratio / std::max(solved.eigenvalues()[i], least_ratio));
  return {narrowed(centre), {tight.width, narrowed(directions)}};
}

}  // namespace crtr::progress

#include "progress/algebra.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <cmath>
#include <numeric>

#include "core/watch.h"
#include "crtr/rng.h"

namespace crtr::progress {
namespace {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

auto view(std::span<const float> values) {
  return Eigen::Map<const Eigen::VectorXf>(values.data(), std::ssize(values));
}

/// A column for each point.
auto view(const Points& points) {
  return Eigen::Map<const Eigen::MatrixXf>(points.values.data(),
                                           static_cast<Eigen::Index>(points.width),
                                           static_cast<Eigen::Index>(points.count()));
}

Matrix columns_of(const Points& points) { return view(points).cast<double>(); }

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

Points points_of(const Matrix& columns) {
  return {static_cast<std::size_t>(columns.rows()), narrowed(columns)};
}

Matrix moments_of(const Points& points) {
  return scatter(columns_of(points)) / static_cast<double>(points.count());
}

Points whitening_of(const Matrix& variance) {
  return points_of(
      variance.llt().matrixU().solve(Matrix::Identity(variance.rows(), variance.rows())));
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

std::vector<float> Metric::blame(std::span<const float> point) const {
  const Vector offset = (view(point) - view(centre)).cast<double>();
  const Matrix columns = columns_of(directions);
  const Vector shares = offset.cwiseProduct(columns * (columns.transpose() * offset));
  return narrowed(shares.cwiseMax(0).cwiseSqrt().cwiseProduct(offset.cwiseSign()));
}

Metric in_deviations(const Points& points, double slack) {
  const auto [centre, variance] = gaussian_of(points, slack);
  return {narrowed(centre), whitening_of(variance)};
}

Metric contrast(const Points& tight, const Points& offsets, double slack, double least_ratio) {
  constexpr double kVariancePerMedianSquare = 2.2;
  const auto [centre, narrow] = gaussian_of(tight, slack);
  const Eigen::GeneralizedSelfAdjointEigenSolver<Matrix> solved(moments_of(offsets), narrow);
  Matrix directions = solved.eigenvectors();
  const Matrix squares = (columns_of(offsets).transpose() * directions).cwiseAbs2();
  for (Eigen::Index i = 0; i < directions.cols(); ++i) {
    const double ratio = std::min(solved.eigenvalues()[i],
                                  kVariancePerMedianSquare * median(narrowed(squares.col(i))));
    directions.col(i) *= std::sqrt(1 - least_ratio / std::max(ratio, least_ratio));
  }
  return {narrowed(centre), points_of(directions)};
}

Points projected(const Points& points, const Points& directions) {
  // A row at a time, so that a point's result does not depend on the others.
  Points along{directions.count()};
  for (std::size_t point = 0; point < points.count(); ++point) {
    for (std::size_t row = 0; row < along.width; ++row)
      along.values.push_back(view(directions[row]).dot(view(points[point])));
  }
  return along;
}

Points combined(const Points& weights, const Points& directions) {
  return points_of(columns_of(directions) * columns_of(weights));
}

Points moments(const Points& points) { return points_of(moments_of(points)); }

Points whitening(const Points& variance) { return whitening_of(columns_of(variance)); }

Points telling_directions(const Points& broad, const Points& narrow, double slack,
                          std::size_t most) {
  Matrix noise = moments_of(narrow);
  noise.diagonal().array() += slack;
  const Eigen::GeneralizedSelfAdjointEigenSolver<Matrix> solved(moments_of(broad), noise);
  const auto count = static_cast<Eigen::Index>(std::min(most, broad.width));
  return points_of(solved.eigenvectors().rightCols(count).rowwise().reverse());
}

Points principal_directions(const Points& offsets, const Points& contexts, double tolerated,
                            std::size_t count) {
  // Subspace iteration, since the offsets may have thousands of values.
  constexpr int kRounds = 4;
  constexpr Eigen::Index kSpare = 8;
  Matrix apart = columns_of(contexts) / std::sqrt(contexts.count());
  apart.colwise() -= Vector(apart.rowwise().mean());
  const Eigen::SelfAdjointEigenSolver<Matrix> of_contexts(scatter(apart.transpose()));
  const Eigen::ArrayXd variances = of_contexts.eigenvalues().cwiseMax(1e-9);
  const Matrix scenes = apart * of_contexts.eigenvectors();
  const Vector cuts = (1 - (1 + variances / tolerated).rsqrt()) / variances;
  const auto without_context = [&](const Matrix& columns) -> Matrix {
    return columns - scenes * (cuts.asDiagonal() * (scenes.transpose() * columns));
  };
  const Matrix columns = without_context(columns_of(offsets));
  const auto wanted = static_cast<Eigen::Index>(count);
  Matrix basis(columns.rows(), wanted + kSpare);
  Rng rng(0);
  for (double& value : basis.reshaped()) value = rng.uniform() - 0.5;
  for (int round = 0; round < kRounds; ++round) {
    check_stop();
    basis = Eigen::HouseholderQR<Matrix>(columns * (columns.transpose() * basis)).householderQ() *
            Matrix::Identity(basis.rows(), basis.cols());
  }
  const Eigen::SelfAdjointEigenSolver<Matrix> solved(scatter(basis.transpose() * columns) /
                                                     static_cast<double>(columns.cols()));
  const double deviation = std::sqrt(solved.eigenvalues().tail(wanted).mean());
  return points_of(without_context(basis * solved.eigenvectors().rightCols(wanted)) /
                   std::max(deviation, 1e-3));
}

}  // namespace crtr::progress

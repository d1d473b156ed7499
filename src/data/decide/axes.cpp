#include "data/decide/axes.h"

#include <algorithm>
#include <cmath>

#include "core/watch.h"

namespace crtr::data {
namespace {

constexpr std::size_t kShortestAxis = 8;
constexpr double kGrows = 2;
constexpr double kBeyondDoubt = 4;

}  // namespace

AxisTrends::AxisTrends(const Member& array) {
  constexpr std::size_t kLooked = 1 << 20;
  const auto width = static_cast<std::size_t>(array.count(2));
  const std::size_t row = array.shape[1] * width;
  if (row == 0 || row > 8 * kLooked) return;
  values_ = array.load(std::max<std::size_t>(2, kLooked / row) * row);
  extents_ = {values_.size() / row, array.shape[1], width};
}

double AxisTrends::roughness_ratio() const {
  const std::size_t width = extents_[2];
  const std::size_t row = extents_[1] * width;
  const auto usual_gap = [&](std::size_t apart, std::size_t period) {
    std::vector<double> gaps;
    for (std::size_t first = 0; first + apart < values_.size(); first += width) {
      double gap = 0;
      bool is_padding = true;
      for (std::size_t i = first; i < first + width; ++i) {
        gap += std::abs(values_[i + apart] - values_[i]);
        is_padding = is_padding && values_[i] * values_[i + apart] == 0;
      }
      if (first % period + apart < period && !is_padding && gap > 0 && std::isfinite(gap))
        gaps.push_back(gap);
    }
    if (gaps.empty()) return 0.0;
    const auto middle = gaps.begin() + std::ssize(gaps) / 2;
    std::ranges::nth_element(gaps, middle);
    return *middle;
  };
  const double first = usual_gap(row, SIZE_MAX);
  const double second = usual_gap(width, row);
  return first > 0 && second > 0 ? second / first : 1;
}

bool AxisTrends::is_fixed_along_first() const {
  if (extents_[0] < std::max(kShortestAxis, 2 * extents_[1])) return false;
  const auto later = std::span(values_).subspan(extents_[1] * extents_[2]);
  return std::equal(later.begin(), later.end(), values_.begin());
}

bool AxisTrends::runs_along_first() const {
  constexpr double kStaysLevel = 1.5;
  return extents_[0] >= kShortestAxis && growth(0) > kGrows &&
         (growth(1) < kStaysLevel || roughness_ratio() > kBeyondDoubt);
}

bool AxisTrends::runs_along_last() const {
  return extents_[2] >= std::max(kShortestAxis, 2 * extents_[1]) && growth(2) > kGrows &&
         mean_gap(1, 1) > kBeyondDoubt * mean_gap(2, 1);
}

double AxisTrends::mean_gap(std::size_t axis, std::size_t lag) const {
  check_stop();
  const std::size_t stride =
      std::array{extents_[1] * extents_[2], extents_[2], std::size_t{1}}.at(axis);
  const std::size_t period = stride * extents_.at(axis);
  double sum = 0;
  double count = 0;
  for (std::size_t first = 0; first < values_.size(); first += period) {
    for (std::size_t i = first; i + lag * stride < first + period; ++i) {
      const double gap = std::abs(values_[i + lag * stride] - values_[i]);
      if (values_[i] == 0 || values_[i + lag * stride] == 0 || !std::isfinite(gap)) continue;
      sum += gap;
      ++count;
    }
  }
  return count > 0 ? sum / count : 0;
}

double AxisTrends::growth(std::size_t axis) const {
  const double nearest = mean_gap(axis, 1);
  double most = 1;
  for (std::size_t lag = 2; nearest > 0 && 2 * lag <= extents_.at(axis) && lag <= 256; lag *= 2)
    most = std::max(most, mean_gap(axis, lag) / nearest);
  return most;
}

}  // namespace crtr::data

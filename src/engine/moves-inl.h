// The network that scores moves beside their siblings. Highway includes this file once per
// instruction set.
#if defined(CRTR_MOVES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRTR_MOVES_INL_H
#undef CRTR_MOVES_INL_H
#else
#define CRTR_MOVES_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>

#include <algorithm>

#include "engine/multiply-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crtr::engine::HWY_NAMESPACE {

/// Nearly as it is up to 1, and never beyond 4, so that an outlier cannot swamp the rest.
HWY_INLINE Floats squash(Floats value) {
  value = hn::Clamp(value, all(-1e9F), all(1e9F));
  return hn::Div(value, hn::MulAdd(hn::Abs(value), all(0.25F), all(1)));
}

/// The last columns go first, since a vector that overhangs one view is then written over.
HWY_INLINE void show_moves(const MoveInputs& inputs, const float* rows, int count,
                           Rows<float> out) {
  const int cols = inputs.cols;
  for (int col = (cols - 1) / kLanes * kLanes; col >= 0; col -= kLanes) {
    const auto value_of = [&](int row) HWY_ATTR {
      const float* from = rows + static_cast<std::ptrdiff_t>(row) * cols + col;
      return col + kLanes <= cols ? load(from) : hn::LoadN(kFloats, from, cols - col);
    };
    const Floats mean = load(inputs.mean + col);
    const Floats scale = load(inputs.scale + col);
    Floats least = value_of(0);
    Floats most = least;
    Floats sum = all(0);
    for (int row = 0; row < count; ++row) {
      const Floats value = value_of(row);
      store(squash(hn::Mul(hn::Sub(value, mean), scale)), out[row] + col);
      least = hn::Min(least, value);
      most = hn::Max(most, value);
      sum = hn::Add(sum, value);
    }
    if (inputs.contrast == nullptr) continue;
    const Floats middle = hn::Mul(sum, all(1 / static_cast<float>(count)));
    const Floats contrast = load(inputs.contrast + col);
    const Floats share = hn::Div(all(2), hn::Max(hn::Sub(most, least), all(1e-30F)));
    for (int row = 0; row < count; ++row) {
      const Floats value = value_of(row);
      store(squash(hn::Mul(hn::Sub(value, middle), contrast)), out[row] + cols + col);
      store(hn::Mul(hn::Sub(value, least), share), out[row] + cols + cols + col);
    }
  }
}

/// Turns each choice's scores into minus the logarithms of their softmax.
HWY_INLINE void to_surprises(std::span<const Siblings> choices, int rows, float* scores,
                             float* spare, float* surprises) {
  float* score = scores;
  for (const Siblings& choice : choices) {
    const float top = *std::max_element(score, score + choice.count);
    for (int i = 0; i < choice.count; ++i) *score++ -= top;
  }
  for (int i = 0; i < rows; i += kLanes) store(hn::Exp(kFloats, load(scores + i)), spare + i);
  const float* power = spare;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    float sum = 0;
    for (int row = 0; row < choices[i].count; ++row) sum += *power++;
    spare[i] = sum;
  }
  for (std::size_t i = 0; i < choices.size(); i += kLanes)
    store(hn::Log(kFloats, hn::Max(load(spare + i), all(1))), spare + i);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    for (int row = 0; row < choices[i].count; ++row)
      surprises[choices[i].first + row] = spare[i] - *scores++;
  }
}

inline void rate_moves(const MoveLayers& layers, const float* features,
                       std::span<const Siblings> choices, const MoveScratch& scratch,
                       float* surprises, float* distances) {
  const int width = layers.stem.cols;
  int rows = 0;
  for (const Siblings& choice : choices) {
    show_moves(layers.inputs, features + choice.first * layers.inputs.cols, choice.count,
               scratch.shown.from(rows));
    rows += choice.count;
  }
  Rows<float> now = scratch.first;
  Rows<float> next = scratch.second;
  for_each_tile(FloatProduct<false, false, true>{scratch.shown, layers.stem, now}, rows);
  for (std::size_t i = 0, row = 0; i < choices.size(); row += choices[i++].count) {
    const Floats share = all(1 / static_cast<float>(choices[i].count));
    for (int col = 0; col < width; col += kLanes) {
      Floats sum = all(0);
      for (int each = 0; each < choices[i].count; ++each)
        sum = hn::Add(sum, load(now[row + each] + col));
      store(hn::Mul(sum, share), next[i] + col);
    }
  }
  for_each_tile(FloatProduct<>{next, layers.siblings, scratch.shown},
                static_cast<int>(choices.size()));
  for (std::size_t i = 0, row = 0; i < choices.size(); ++i) {
    for (int each = 0; each < choices[i].count; ++each, ++row) {
      for (int col = 0; col < width; col += kLanes)
        store(load(scratch.shown[i] + col), next[row] + col);
    }
  }
  for_each_tile(FloatProduct<true, false, true>{now, layers.hidden[0], next}, rows);
  for (const PackedMatrix& matrix : layers.hidden.subspan(1)) {
    std::swap(now, next);
    for_each_tile(FloatProduct<false, false, true>{now, matrix, next}, rows);
  }
  const auto output = [&](std::size_t row, const float* head) HWY_ATTR {
    Floats sum = all(0);
    for (int col = 0; col < width; col += kLanes)
      sum = hn::MulAdd(load(next[row] + col), load(head + col), sum);
    return sum;
  };
  for (std::size_t i = 0, row = 0; layers.own_distance != nullptr && i < choices.size();
       row += choices[i++].count) {
    Floats shared = all(0);
    for (int each = 0; each < choices[i].count; ++each)
      shared = hn::Add(shared, output(row + each, layers.shared_distance));
    for (int each = 0; each < choices[i].count; ++each) {
      distances[choices[i].first + each] =
          hn::ReduceSum(kFloats, hn::Add(shared, output(row + each, layers.own_distance)));
    }
  }
  float* scores = now[0];
  for (int row = 0; row < rows; ++row)
    scores[row] = hn::ReduceSum(kFloats, output(row, layers.head));
  to_surprises(choices, rows, scores, next[0], surprises);
}

}  // namespace crtr::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

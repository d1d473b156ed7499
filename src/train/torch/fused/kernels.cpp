#include "train/torch/fused/kernels.h"

#include <algorithm>
#include <cmath>

#include "model/layer_names.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/torch/fused/kernels.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "engine/multiply-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crtr::engine::HWY_NAMESPACE {
namespace {

PackedMatrix pack(Rows<const float> in, int inputs, int cols, float* panels, float* column_sums) {
  float* next = panels;
  for (int col = 0; col < cols; col += 2 * kLanes) {
    const bool two = col + kLanes < cols;
    Floats left = all(0);
    Floats right = all(0);
    for (int input = 0; input < inputs; ++input) {
      const Floats first = load(in[input] + col);
      store(first, std::exchange(next, next + kLanes));
      left = hn::Add(left, first);
      if (!two) continue;
      const Floats second = load(in[input] + col + kLanes);
      store(second, std::exchange(next, next + kLanes));
      right = hn::Add(right, second);
    }
    if (column_sums != nullptr) store(left, Finish::add, column_sums + col);
    if (column_sums != nullptr && two) store(right, Finish::add, column_sums + col + kLanes);
  }
  return {inputs, cols, panels};
}

template <bool kTransposed>
void add_product(Rows<const float> in, int rows, const PackedMatrix& matrix, Rows<float> out) {
  for_each_tile(FloatProduct<true, kTransposed>{in, matrix, out}, rows);
}

/// Rows that take each pass together, so that their dependency chains overlap.
constexpr int kRowsAtOnce = 8;

template <Finish kHow>
void normalize_to(const NormRows layer, Rows<float> out) {
  const int width = layer.norm.width;
  const float share = 1 / static_cast<float>(width);
  std::array<float, kRowsAtOnce> means{};
  for (int first = 0; first < layer.rows; first += kRowsAtOnce) {
    const int end = std::min(first + kRowsAtOnce, layer.rows);
    for (int row = first; row < end; ++row) {
      Floats sums = all(0);
      for (int i = 0; i < width; i += kLanes) sums = hn::Add(sums, load(layer.unit[row] + i));
      means[row - first] = hn::ReduceSum(kFloats, sums) * share;
    }
    for (int row = first; row < end; ++row) {
      Floats squares = all(0);
      for (int i = 0; i < width; i += kLanes) {
        const Floats centred = hn::Sub(load(layer.unit[row] + i), all(means[row - first]));
        squares = hn::MulAdd(centred, centred, squares);
      }
      layer.scales[row] = 1 / std::sqrt(hn::ReduceSum(kFloats, squares) * share + kNormEpsilon);
    }
    for (int row = first; row < end; ++row) {
      const Floats mean = all(means[row - first]);
      const Floats scale = all(layer.scales[row]);
      for (int i = 0; i < width; i += kLanes) {
        const Floats unit = hn::Mul(hn::Sub(load(layer.unit[row] + i), mean), scale);
        store(unit, layer.unit[row] + i);
        Floats result = hn::MulAdd(unit, load(layer.norm.gain + i), load(layer.norm.shift + i));
        // Unlike the engine's, this ReLU lets NaN through, so that a run that diverges is noticed.
        if constexpr (kHow != Finish::add)
          result = hn::IfThenZeroElse(hn::Lt(result, all(0)), result);
        if constexpr (kHow == Finish::add) result = hn::Add(result, load(layer.other[row] + i));
        if constexpr (kHow == Finish::gate) result = hn::Mul(result, load(layer.other[row] + i));
        store(result, out[row] + i);
      }
    }
  }
}

void normalize(const NormRows& layer, Rows<float> out) {
  if (layer.finish == Finish::relu) return normalize_to<Finish::relu>(layer, out);
  if (layer.finish == Finish::add) return normalize_to<Finish::add>(layer, out);
  normalize_to<Finish::gate>(layer, out);
}

template <Finish kHow>
void normalize_back_from(const NormRows layer, Rows<const float> slopes, const NormGradients out) {
  const int width = layer.norm.width;
  const float share = 1 / static_cast<float>(width);
  std::array<std::array<float, 2>, kRowsAtOnce> means{};
  for (int first = 0; first < layer.rows; first += kRowsAtOnce) {
    const int end = std::min(first + kRowsAtOnce, layer.rows);
    for (int row = first; row < end; ++row) {
      Floats plain = all(0);
      Floats along_unit = all(0);
      for (int i = 0; i < width; i += kLanes) {
        const Floats unit = load(layer.unit[row] + i);
        const Floats gain = load(layer.norm.gain + i);
        Floats slope = load(slopes[row] + i);
        if constexpr (kHow != Finish::add) {
          const Floats result = hn::MulAdd(unit, gain, load(layer.norm.shift + i));
          slope = hn::IfThenElseZero(hn::Gt(result, all(0)), slope);
          if constexpr (kHow == Finish::gate) {
            store(hn::Mul(slope, result), out.gate[row] + i);
            slope = hn::Mul(slope, load(layer.other[row] + i));
          }
        }
        store(hn::MulAdd(slope, unit, load(out.gain + i)), out.gain + i);
        store(slope, Finish::add, out.shift + i);
        slope = hn::Mul(slope, gain);
        store(slope, out.product[row] + i);
        plain = hn::Add(plain, slope);
        along_unit = hn::MulAdd(slope, unit, along_unit);
      }
      means[row - first] = {hn::ReduceSum(kFloats, plain) * share,
                            hn::ReduceSum(kFloats, along_unit) * share};
    }
    for (int row = first; row < end; ++row) {
      const auto [plain, along_unit] = means[row - first];
      const Floats scale = all(layer.scales[row]);
      for (int i = 0; i < width; i += kLanes) {
        const Floats centred = hn::Sub(load(out.product[row] + i), all(plain));
        store(hn::Mul(hn::NegMulAdd(load(layer.unit[row] + i), all(along_unit), centred), scale),
              out.product[row] + i);
      }
    }
  }
}

void normalize_back(const NormRows& layer, Rows<const float> slopes, const NormGradients& out) {
  if (layer.finish == Finish::relu) return normalize_back_from<Finish::relu>(layer, slopes, out);
  if (layer.finish == Finish::add) return normalize_back_from<Finish::add>(layer, slopes, out);
  normalize_back_from<Finish::gate>(layer, slopes, out);
}

/// The table's rows miss the cache, so those of a later bag are prefetched.
constexpr int kBagsAhead = 4;

/// A bag's columns stay in registers while its picks go by.
template <int kVectors, class TableItem, class BagItem>
HWY_INLINE int move_columns(Rows<TableItem> table, const PickRuns runs, int col, int width,
                            Rows<BagItem> bags) {
  constexpr bool kGathers = std::is_const_v<TableItem>;
  for (; col + kVectors * kLanes <= width; col += kVectors * kLanes) {
    for (int bag = 0; bag < runs.bags; ++bag) {
      const bool looks_ahead = bag + 2 * kBagsAhead < runs.bags;
      if (looks_ahead) hwy::Prefetch(runs.picks[bag + 2 * kBagsAhead] + runs.count - 1);
      std::array<Floats, kVectors> own{};
      HWY_UNROLL(8)
      for (int v = 0; v < kVectors; ++v) own[v] = load(bags[bag] + col + v * kLanes);
      for (int i = 0; i < runs.count; ++i) {
        TableItem* row = table[runs.picks[bag][i]] + col;
        HWY_UNROLL(8)
        for (int v = 0; v < kVectors; ++v) {
          if (looks_ahead && v * kLanes % kPadding == 0)
            hwy::Prefetch(table[runs.picks[bag + kBagsAhead][i]] + col + v * kLanes);
          if constexpr (kGathers)
            own[v] = hn::Add(own[v], load(row + v * kLanes));
          else
            store(own[v], Finish::add, row + v * kLanes);
        }
      }
      if constexpr (kGathers) {
        HWY_UNROLL(8)
        for (int v = 0; v < kVectors; ++v) store(own[v], bags[bag] + col + v * kLanes);
      }
    }
  }
  return col;
}

template <class TableItem, class BagItem>
void move_rows(Rows<TableItem> table, const PickRuns& runs, int width, Rows<BagItem> bags) {
  int col = move_columns<8>(table, runs, 0, width, bags);
  col = move_columns<4>(table, runs, col, width, bags);
  col = move_columns<2>(table, runs, col, width, bags);
  move_columns<1>(table, runs, col, width, bags);
}

}  // namespace

const TrainingKernels* training_kernel_table() {
  static const TrainingKernels kTable{.pack = pack,
                                      .add_product = add_product<false>,
                                      .add_transposed = add_product<true>,
                                      .normalize = normalize,
                                      .normalize_back = normalize_back,
                                      .gather_rows = move_rows<const float, float>,
                                      .scatter_rows = move_rows<float, const float>};
  return &kTable;
}

}  // namespace crtr::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crtr::engine {

HWY_EXPORT(training_kernel_table);

const TrainingKernels& best_training_kernels() {
  return *HWY_DYNAMIC_DISPATCH(training_kernel_table)();
}

}  // namespace crtr::engine
#endif

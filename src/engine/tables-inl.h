// Sums of a table's rows. Highway includes this file once per instruction set.
#if defined(CRTR_TABLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRTR_TABLES_INL_H
#undef CRTR_TABLES_INL_H
#else
#define CRTR_TABLES_INL_H
#endif

#include <hwy/cache_control.h>

#include <array>

#include "engine/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crtr::engine::HWY_NAMESPACE {

template <int kVectors>
HWY_INLINE int sum_columns(Rows<const float> table, const std::uint32_t* picks, int count, int col,
                           int width, const float* start, float* out) {
  for (; col + kVectors * kLanes <= width; col += kVectors * kLanes) {
    std::array<Floats, kVectors> sums{};
    HWY_UNROLL(8)
    for (int v = 0; v < kVectors; ++v) sums[v] = load(start + col + v * kLanes);
    for (int i = 0; i < count; ++i) {
      const float* row = table[picks[i]] + col;
      HWY_UNROLL(8)
      for (int v = 0; v < kVectors; ++v) sums[v] = hn::Add(sums[v], load(row + v * kLanes));
    }
    HWY_UNROLL(8)
    for (int v = 0; v < kVectors; ++v) store(sums[v], out + col + v * kLanes);
  }
  return col;
}

inline void sum_rows(Rows<const float> table, const std::uint32_t* picks, int count, int width,
                     const float* start, float* out) {
  int col = sum_columns<8>(table, picks, count, 0, width, start, out);
  col = sum_columns<4>(table, picks, count, col, width, start, out);
  col = sum_columns<2>(table, picks, count, col, width, start, out);
  sum_columns<1>(table, picks, count, col, width, start, out);
}

/// Partial sums may overflow and wrap, and the table's scales keep the final one in range.
template <class Weight, class Sum, int kVectors>
HWY_INLINE int change_columns(const FixedTable& table, const SumChange& change, int col, Sum* sums,
                              float* out) {
  // The last columns may not fill a vector of short sums.
  constexpr hn::CappedTag<Sum, kVectors == 1 ? kPadding : 4 * kPadding / sizeof(Sum)> kSums;
  constexpr int kStep = hn::MaxLanes(kSums);
  const std::size_t width = table.width;
  const auto* before = static_cast<const Sum*>(change.before);
  for (; col + kVectors * kStep <= table.width; col += kVectors * kStep) {
    const Weight* const first = static_cast<const Weight*>(table.rows) + col;
    const auto part_of = [&](std::uint32_t row, int v) {
      const auto stored =
          hn::LoadU(hn::Rebind<Weight, decltype(kSums)>(), first + row * width + v * kStep);
      if constexpr (sizeof(Weight) == sizeof(Sum))
        return stored;
      else
        return hn::PromoteTo(kSums, stored);
    };
    std::array<hn::Vec<decltype(kSums)>, kVectors> total{};
    HWY_UNROLL(8)
    for (int v = 0; v < kVectors; ++v)
      total[v] = before == nullptr ? hn::Zero(kSums) : hn::LoadU(kSums, before + col + v * kStep);
    HWY_UNROLL(2)
    for (const std::uint32_t row : change.added) {
      HWY_UNROLL(8)
      for (int v = 0; v < kVectors; ++v) total[v] = hn::Add(total[v], part_of(row, v));
    }
    for (const std::uint32_t row : change.removed) {
      HWY_UNROLL(8)
      for (int v = 0; v < kVectors; ++v) total[v] = hn::Sub(total[v], part_of(row, v));
    }
    HWY_UNROLL(8)
    for (int v = 0; v < kVectors; ++v) hn::StoreU(total[v], kSums, sums + col + v * kStep);
    const float* const scales = table.scales;
    const float* const bias = table.bias;
    for (int at = col; at < col + kVectors * kStep; at += kLanes) {
      const auto stored = hn::LoadU(hn::Rebind<Sum, FloatTag>(), sums + at);
      Ints whole;
      if constexpr (sizeof(Sum) == sizeof(float))
        whole = stored;
      else
        whole = hn::PromoteTo(kInts, stored);
      store(hn::MulAdd(hn::ConvertTo(kFloats, whole), load(scales + at), load(bias + at)),
            out + at);
    }
  }
  return col;
}

template <class Weight, class Sum>
HWY_NOINLINE void change_sums_of(const FixedTable& table, const SumChange& change, void* memory,
                                 float* out) {
  auto* sums = static_cast<Sum*>(memory);
  // An int8 table outgrows the L2 cache, and more prefetches than loads can be in flight.
  if constexpr (sizeof(Weight) == 1) {
    const Rows<const Weight> rows{static_cast<const Weight*>(table.rows),
                                  static_cast<std::size_t>(table.width)};
    HWY_UNROLL(4)
    for (const std::uint32_t row : change.added) hwy::Prefetch(rows[row]);
  }
  int col = change_columns<Weight, Sum, 8>(table, change, 0, sums, out);
  col = change_columns<Weight, Sum, 4>(table, change, col, sums, out);
  col = change_columns<Weight, Sum, 2>(table, change, col, sums, out);
  change_columns<Weight, Sum, 1>(table, change, col, sums, out);
}

inline void change_sums(const FixedTable& table, const SumChange& change, void* sums, float* out) {
  if (table.weight_bytes == 1)
    return change_sums_of<std::int8_t, std::int16_t>(table, change, sums, out);
  if (table.weight_bytes == 2)
    return change_sums_of<std::int16_t, std::int16_t>(table, change, sums, out);
  change_sums_of<std::int32_t, std::int32_t>(table, change, sums, out);
}

}  // namespace crtr::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Products in int8 by Winograd's inner product (1968), which trades multiplications for additions.
// Highway includes this file once per instruction set.
//
// For inputs a and b with the weights v and w, (a + w)(b + v) = av + bw + ab + vw. Of the last two
// terms one depends only on the row and one on the column, and they are taken off at the start, so
// the result is exactly the plain one. Of every three words of inputs the first two are paired so
// and the third is not, which keeps both the multipliers and the adders busy.
#if defined(CRTR_PAIRED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRTR_PAIRED_INL_H
#undef CRTR_PAIRED_INL_H
#else
#define CRTR_PAIRED_INL_H
#endif

#include <algorithm>
#include <array>

#include "engine/narrow-inl.h"
#include "engine/packer.h"

// AMD's cores add in twice as many pipes as they multiply in.
#if HWY_TARGET == HWY_AVX3_ZEN4

HWY_BEFORE_NAMESPACE();
namespace crtr::engine::HWY_NAMESPACE {

HWY_INLINE Ints words_at(const std::uint8_t* from) {
  return hn::BitCast(kInts, hn::LoadU(kBytes, from));
}

HWY_INLINE Ints add_bytes(Ints left, Ints right) {
  return hn::BitCast(kInts, hn::Add(hn::BitCast(kBytes, left), hn::BitCast(kBytes, right)));
}

/// The first factor must be unsigned and the second signed, so w is raised and v lowered by this.
HWY_INLINE Ints lift(int sign) {
  return hn::BitCast(
      kInts, hn::Set(kSignedBytes, static_cast<std::int8_t>(sign * (kLargestPairedWeight + 1))));
}

inline void pair_up(std::uint8_t* panels, int words, int cols, std::int32_t* terms) {
  for (int col = 0; col < cols; col += kLanes) {
    const auto [start, step] = place_column(col, words, cols, 2 * kLanes);
    Ints of_weights = hn::Zero(kInts);
    Ints of_lifts = hn::Zero(kInts);
    for (int word = 0; word + 3 <= words; word += 3) {
      std::uint8_t* first = panels + 4 * (start + word * step);
      std::uint8_t* second = first + 4 * step;
      const Ints lowered = add_bytes(words_at(first), lift(-1));
      const Ints raised = add_bytes(words_at(second), lift(1));
      hn::StoreU(hn::BitCast(kBytes, lowered), kBytes, first);
      hn::StoreU(hn::BitCast(kBytes, raised), kBytes, second);
      of_weights = add_byte_products(raised, lowered, of_weights);
      of_lifts = add_byte_products(lift(1), lift(-1), of_lifts);
    }
    hn::StoreU(hn::Sub(of_lifts, of_weights), kInts, terms + col);
  }
}

/// What the row's pairs would give with weights of 0. It reads up to a vector past the row's end.
HWY_INLINE std::int32_t row_term(const std::uint8_t* row, int words) {
  constexpr int kAtOnce = kLanes / 3 * 3;
  constexpr std::array<std::uint8_t, 8> kFirstsOfThree{0x49, 0x12};
  const auto add = [&](int word, Ints sums) {
    const std::uint8_t* at = row + std::size_t{4} * word;
    return add_byte_products(add_bytes(words_at(at), lift(1)),
                             add_bytes(words_at(at + 4), lift(-1)), sums);
  };
  const int paired = words / 3 * 3;
  const int last = paired / kAtOnce * kAtOnce;
  Ints term = hn::IfThenElseZero(hn::FirstN(kInts, paired - last), add(last, hn::Zero(kInts)));
  for (int word = 0; word < last; word += kAtOnce) term = add(word, term);
  return hn::ReduceSum(kInts,
                       hn::IfThenElseZero(hn::LoadMaskBits(kInts, kFirstsOfThree.data()), term));
}

struct PairedProduct : Int8Product {
  const std::int32_t* row_terms;

  template <int kRows, int kVectors>
  HWY_NOINLINE HWY_FLATTEN void tile(int row, int col, Lookahead ahead) const {
    constexpr std::size_t kWord = 4 * kVectors * kLanes;
    std::array<Ints, kRows * kVectors> sums{};
    HWY_UNROLL(16)
    for (int i = 0; i < kRows * kVectors; ++i) {
      sums[i] = hn::Sub(hn::LoadU(kInts, matrix.pair_terms + col + i % kVectors * kLanes),
                        hn::Set(kInts, row_terms[row + i / kVectors]));
    }
    const auto add = [&](int i, Ints inputs, Ints weights) HWY_ATTR {
      sums[i] = add_byte_products(inputs, weights, sums[i]);
      pin(sums[i]);
    };
    const Rows<const std::uint8_t> left = in.bytes.from(row);
    const std::uint8_t* const panel = matrix.panels + col * matrix.depth();
    const std::size_t bytes = matrix.piece_bytes;
    std::size_t k = 0;
    HWY_UNROLL(1)
    for (; k + 12 <= bytes; k += 12) {
      ahead.advance(3);
      const std::uint8_t* words = panel + k * kVectors * kLanes;
      const std::array lowered{words_at(words), words_at(words + kWord - 4 * kLanes)};
      const std::array raised{words_at(words + kWord), words_at(words + 2 * kWord - 4 * kLanes)};
      HWY_UNROLL(16)
      for (int i = 0; i < kRows * kVectors; ++i) {
        const std::uint8_t* inputs = left[i / kVectors] + k;
        add(i, add_bytes(four_bytes(inputs), raised[i % kVectors]),
            add_bytes(four_bytes(inputs + 4), lowered[i % kVectors]));
      }
      step<kRows, kVectors>(left, panel, k + 8, add);
    }
    HWY_UNROLL(1)
    for (; k < bytes; k += 4) step<kRows, kVectors>(left, panel, k, add);
    finish<kRows, kVectors>(sums, row, col);
  }
};

inline void multiply_paired(const NarrowRows& in, int rows, const NarrowMatrix& matrix,
                            Rows<float> out) {
  constexpr int kBlock = 96;
  std::array<std::int32_t, kBlock> terms{};
  for (int first = 0; first < rows; first += kBlock) {
    const NarrowRows block{in.bytes.from(first), 0, in.quantization + first};
    const int count = std::min(kBlock, rows - first);
    for (int row = 0; row < count; ++row)
      terms[row] = row_term(block.bytes[row], matrix.piece_bytes / 4);
    for_each_tile(PairedProduct{{block, matrix, out.from(first)}, terms.data()}, count);
  }
}

constexpr NarrowProducts::Pairing kPairing{pair_up, multiply_paired};

}  // namespace crtr::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#else

namespace crtr::engine::HWY_NAMESPACE {
constexpr NarrowProducts::Pairing kPairing;
}  // namespace crtr::engine::HWY_NAMESPACE

#endif

#endif

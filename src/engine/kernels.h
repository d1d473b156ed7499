#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The engine's only contact with SIMD. Every width and column count is a multiple of kPadding.
namespace crtr::engine {

/// The most floats in one vector on any instruction set that we compile for.
constexpr int kPadding = 16;
/// int8 products are summed in 16 bits over this many inputs at a time.
constexpr int kInt8Run = 32;
/// Activations have 7 bits, so that a pair of products fits in 16.
constexpr int kActivationLevels = 127;
/// So that a weight and an activation add up to a byte, as paired-inl.h needs.
constexpr int kLargestPairedWeight = 63;

constexpr int round_up(int value, int multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

template <class Item>
struct Rows {
  Item* data = nullptr;
  std::size_t stride = 0;

  Item* operator[](std::size_t row) const { return data + row * stride; }
  Rows from(std::size_t row) const { return {(*this)[row], stride}; }
  operator Rows<const Item>() const { return {data, stride}; }
};

/// Weights in panels of two vectors' worth of columns (the last may have one), input by input.
struct PackedMatrix {
  int inputs = 0;
  int cols = 0;
  const float* panels = nullptr;
  const float* bias = nullptr;  ///< Optional.
};

/// A quantised value q stands for offset + q * scale.
struct Quantization {
  float scale = 0;
  float offset = 0;
};

/// Rows of int8 or bf16 inputs. Each is in as many pieces as the matrix, which lets a bf16
/// convolution read its three lines of pixels where they lie.
struct NarrowRows {
  Rows<const std::uint8_t> bytes;
  std::size_t piece_stride = 0;
  const Quantization* quantization = nullptr;  ///< For each row, in int8.
};

/// Panels of int8 or bf16 weights, with four bytes of each column's inputs together.
struct NarrowMatrix {
  int pieces = 1;
  int piece_bytes = 0;
  int cols = 0;
  const std::uint8_t* panels = nullptr;
  const float* bias = nullptr;
  const float* scales = nullptr;  ///< Of each column, in int8.
  const float* sums = nullptr;    ///< Of each column's weights, to account for the rows' offsets.
  const std::int32_t* pair_terms = nullptr;  ///< Of each column, if it was paired up.

  std::size_t depth() const { return static_cast<std::size_t>(pieces) * piece_bytes; }
};

/// Matrix products in int8 and bf16, on vectors or on tiles, and the layout that they want.
struct NarrowProducts {
  using Multiply = void (*)(const NarrowRows& in, int rows, const NarrowMatrix& matrix,
                            Rows<float> out);
  /// A faster way with int8 on some processors, for weights up to kLargestPairedWeight.
  struct Pairing {
    /// Changes the panels in place, and writes the columns' terms.
    void (*pair_up)(std::uint8_t* panels, int words, int cols, std::int32_t* terms) = nullptr;
    Multiply multiply = nullptr;
  };
  /// They may read and write rows up to the next multiple of this.
  static constexpr int kRowSlack = 16;

  int panel_cols;
  int piece_unit;  ///< A piece's bytes are a multiple of this.
  int chunk_rows;  ///< Enough to fill them, and a multiple of what they take at once.
  Multiply int8;
  Multiply bf16;
  Pairing pairing = {};
};

/// Panels of 16-bit weights, with two of each column's inputs together.
struct ShortMatrix {
  int inputs = 0;
  int cols = 0;
  const std::int16_t* panels = nullptr;
  const float* scales = nullptr;  ///< Of each column.
};

/// A first layer's rows as whole numbers, whose sums are exact in any order. Weights of 1 or 2
/// bytes are added up in 2, and those of 4 in 4.
struct FixedTable {
  int weight_bytes = 4;
  int width = 0;
  const void* rows = nullptr;
  const float* scales = nullptr;
  const float* bias = nullptr;
};

/// Rows of a table that a sum gains and loses.
struct SumChange {
  const void* before = nullptr;  ///< The sums to start from, if not from 0.
  std::span<const std::uint32_t> added;
  std::span<const std::uint32_t> removed;
};

/// The layer before it has its mean folded into its weights, which leaves an RMS norm.
struct LayerNorm {
  int width = 0;  ///< Without padding, where the input, gain and shift are all 0.
  const float* gain = nullptr;
  const float* shift = nullptr;
};

/// What becomes of a layer's result: ReLU, or in place, addition to the block's input or ReLU
/// times the gate that is already there.
enum class Finish : std::uint8_t { relu, add, gate };

/// A channels-last image, from its top left pixel.
template <class Value>
struct TileOf {
  Value* pixels = nullptr;
  std::size_t row_stride = 0;
  int channels = 0;
};
using Tile = TileOf<float>;
using ShortTile = TileOf<const std::int16_t>;

/// How the features of moves are brought to one scale.
struct MoveInputs {
  int cols = 0;
  const float* mean = nullptr;
  const float* scale = nullptr;
  const float* contrast = nullptr;  ///< The scale of differences among siblings, if they are shown.
};

struct MoveLayers {
  MoveInputs inputs;
  PackedMatrix stem, siblings;
  std::span<const PackedMatrix> hidden;
  const float* head = nullptr;
  /// If it has them: the heads for a move's own distance, and for its share of each sibling's.
  const float* own_distance = nullptr;
  const float* shared_distance = nullptr;
};

/// The rows of one state's moves.
struct Siblings {
  std::size_t first = 0;
  int count = 0;
};

/// A row for each move. Those of `shown` hold a layer, or its inputs and kPadding more.
struct MoveScratch {
  Rows<float> shown, first, second;
};

struct Kernels {
  const char* instruction_set;
  int lanes;

  void (*multiply)(Rows<const float> in, int rows, const PackedMatrix& matrix, Rows<float> out);
  NarrowProducts narrow;
  /// Represents 0 exactly.
  void (*quantize)(Rows<const float> in, int rows, int width, Rows<std::uint8_t> out,
                   Quantization* quantization);
  void (*to_bfloat16)(Rows<const float> in, int rows, int width, Rows<std::uint8_t> out);
  /// Turns the 32-bit sums of an int8 product into its results, in place.
  void (*dequantize)(Rows<float> sums, int rows, const Quantization* quantization,
                     const NarrowMatrix& matrix);

  /// `start` plus the picked rows of `table`: a one-hot input times a matrix.
  void (*sum_rows)(Rows<const float> table, const std::uint32_t* picks, int count, int width,
                   const float* start, float* out);
  /// Writes the new `sums`, which have room for four bytes a column, and what they stand for.
  void (*change_sums)(const FixedTable& table, const SumChange& change, void* sums, float* out);
  void (*finish)(const float* in, int width, Finish finish, float* out);
  void (*normalize)(Rows<const float> in, int rows, const LayerNorm& norm, Finish finish,
                    Rows<float> out);
  float (*dot)(const float* left, const float* right, int width);

  /// What the first layer reads of one state's moves. It may write kPadding values past each row.
  void (*show_moves)(const MoveInputs& inputs, const float* rows, int count, Rows<float> out);
  /// `surprises` and `distances` go by the rows of `features`.
  void (*rate_moves)(const MoveLayers& layers, const float* features,
                     std::span<const Siblings> choices, const MoveScratch& scratch,
                     float* surprises, float* distances);

  /// Winograd F(4x4, 3x3): from a 6x6 tile to its 36 planes.
  void (*to_winograd)(const Tile& tile, Rows<float> planes);
  /// From 36 planes, times `scale`, to the first `rows` and `cols` of a 4x4 tile.
  void (*from_winograd)(Rows<const float> planes, float scale, const float* bias, Finish finish,
                        int rows, int cols, const Tile& tile);
  /// Rounds values to as many levels as `to_short_winograd` has room for, and gives their step.
  float (*to_levels)(const float* in, std::size_t count, std::int16_t* out);
  /// Exact. It may read and write kPadding values past each pixel and row.
  void (*to_short_winograd)(const ShortTile& tile, Rows<std::int16_t> planes);
  void (*multiply_shorts)(Rows<const std::int16_t> in, int rows, const ShortMatrix& matrix,
                          Rows<float> out);
};

/// The kernels for the best instruction set that this machine has.
const Kernels& best_kernels();

/// Whether the CPU multiplies bfloat16 natively.
bool has_bfloat16();

}  // namespace crtr::engine

#pragma once

#include <cstddef>
#include <cstdint>

// The engine's only contact with SIMD. Every width and column count is a multiple of kPadding.
namespace crtr::engine {

/// The most floats in one vector on any instruction set that we compile for.
constexpr int kPadding = 16;
/// int8 products are summed in 16 bits over this many inputs at a time.
constexpr int kInt8Run = 32;
/// Activations have 7 bits, so that a pair of products fits in 16.
constexpr int kActivationLevels = 127;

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

/// The same panels with four inputs interleaved, and a scale for each column.
struct Int8Matrix {
  int inputs = 0;  ///< A multiple of kInt8Run.
  int cols = 0;
  const std::int8_t* panels = nullptr;
  const float* scales = nullptr;
  const float* sums = nullptr;  ///< Of each column's weights, to account for the rows' offsets.
  const float* bias = nullptr;
};

/// A quantised value q stands for offset + q * scale.
struct Quantization {
  float scale = 0;
  float offset = 0;
};

struct LayerNorm {
  int width = 0;  ///< Without padding, where the input, gain and shift are all 0.
  const float* gain = nullptr;
  const float* shift = nullptr;
};

/// What becomes of a layer's result: ReLU, or in place, addition to the block's input or
/// multiplication of the value that it gates.
enum class Finish : std::uint8_t { relu, add, gate };

/// A channels-last image, from its top left pixel.
struct Tile {
  float* pixels = nullptr;
  std::size_t row_stride = 0;
  int channels = 0;
};

struct Kernels {
  const char* instruction_set;
  int lanes;

  void (*multiply)(Rows<const float> in, int rows, const PackedMatrix& matrix, Rows<float> out);
  void (*multiply_int8)(Rows<const std::uint8_t> in, const Quantization* quantization, int rows,
                        const Int8Matrix& matrix, Rows<float> out);
  /// Represents 0 exactly.
  Quantization (*quantize)(const float* in, std::size_t count, std::uint8_t* out);

  /// `start` plus the picked rows of `table`: a one-hot input times a matrix.
  void (*sum_rows)(Rows<const float> table, const std::uint32_t* picks, int count, int width,
                   const float* start, float* out);
  /// Adds `values` to each picked row: the gradient of `sum_rows`.
  void (*add_to_rows)(Rows<float> table, const std::uint32_t* picks, int count, int width,
                      const float* values);
  void (*finish)(const float* in, int width, Finish finish, float* out);
  void (*normalize)(const float* in, const LayerNorm& norm, Finish finish, float* out);

  /// Winograd F(4x4, 3x3): from a 6x6 tile to its 36 planes.
  void (*to_winograd)(const Tile& tile, Rows<float> planes);
  /// From 36 planes to the first `rows` and `cols` of a 4x4 tile.
  void (*from_winograd)(Rows<const float> planes, const float* bias, Finish finish, int rows,
                        int cols, const Tile& tile);
};

/// The kernels for the best instruction set that this machine has.
const Kernels& best_kernels();

/// Whether the CPU multiplies bfloat16 natively.
bool has_bfloat16();

}  // namespace crtr::engine

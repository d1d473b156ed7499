#pragma once

#include "engine/kernels.h"

// What training on the CPU needs beyond the engine's kernels. Widths are multiples of kPadding.
namespace crtr::engine {

/// One normalised layer's rows, in the forward pass and again in the backward one.
struct NormRows {
  LayerNorm norm;
  Finish finish = Finish::relu;
  int rows = 0;
  Rows<float> unit;         ///< The layer's product, and after the forward pass that normalised.
  float* scales = nullptr;  ///< One over each row's standard deviation.
  Rows<const float> other;  ///< The block's input or the gate, as `finish` says.
};

/// The gradients that a backward pass gives. It adds to the vectors.
struct NormGradients {
  Rows<float> product, gate;
  float* gain = nullptr;
  float* shift = nullptr;
};

/// Some picks of each of several bags, which lie a fixed stride apart.
struct PickRuns {
  Rows<const std::uint32_t> picks;
  int bags = 0;
  int count = 0;
};

struct TrainingKernels {
  /// Lays plain rows out in `panels`, and adds them up in `column_sums` if that is given.
  PackedMatrix (*pack)(Rows<const float> in, int inputs, int cols, float* panels,
                       float* column_sums);
  void (*add_product)(Rows<const float> in, int rows, const PackedMatrix& matrix, Rows<float> out);
  /// The same with `in` transposed.
  void (*add_transposed)(Rows<const float> in, int rows, const PackedMatrix& matrix,
                         Rows<float> out);

  void (*normalize)(const NormRows& layer, Rows<float> out);
  void (*normalize_back)(const NormRows& layer, Rows<const float> slopes, const NormGradients& out);

  /// Adds the picked rows of `table` to each bag's row.
  void (*gather_rows)(Rows<const float> table, const PickRuns& runs, int width, Rows<float> bags);
  /// Adds each bag's row to the picked rows of `table`.
  void (*scatter_rows)(Rows<float> table, const PickRuns& runs, int width, Rows<const float> bags);
};

/// For the same instruction set as `best_kernels`.
const TrainingKernels& best_training_kernels();

}  // namespace crtr::engine

#pragma once

#include "crtr/model.h"
#include "engine/packer.h"

namespace crtr::engine {

struct NarrowScratch {
  Buffer<std::uint8_t> bytes;
  Buffer<Quantization> quantization;
};

/// A matrix in int8 or bf16, which also knows how its inputs must be rounded and laid out.
class NarrowLayer {
 public:
  struct Shape {
    int inputs = 0;  ///< Of each piece.
    int cols = 0;
    int pieces = 1;  ///< Only bf16 may have more.
  };

  /// `weights` has a row for each input, counted through all the pieces.
  NarrowLayer(Packer& packer, const NarrowProducts& products, Precision precision, Shape shape,
              Rows<const float> weights, std::span<const float> bias);

  /// Rounds rows that are in one piece, each by itself.
  NarrowRows narrow(Rows<const float> in, int rows, NarrowScratch& scratch) const;
  /// In bf16. Row i of the result is the `pieces` lines that start at pixel i.
  NarrowRows narrow_image(const Tile& image, int pixels, NarrowScratch& scratch) const;

  /// `out` needs NarrowProducts::kRowSlack rows to spare.
  void multiply(const NarrowRows& in, int rows, Rows<float> out) const {
    multiply_(in, rows, matrix_, out);
  }

 private:
  const Kernels* kernels_ = &best_kernels();
  int item_bytes_;
  int padded_inputs_;
  NarrowProducts::Multiply multiply_;
  NarrowMatrix matrix_;
};

}  // namespace crtr::engine

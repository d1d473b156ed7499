#pragma once

#include <string>

namespace crtr {

/// A model's normalised layers: the stem is 0, and then each block has two.
inline std::string layer_name(int layer) {
  if (layer == 0) return "stem";
  return "blocks." + std::to_string((layer - 1) / 2) + (layer % 2 == 1 ? ".first" : ".second");
}

/// The gate that multiplies the result of `layer`, a block's first.
inline std::string gate_name(int layer) { return "blocks." + std::to_string(layer / 2) + ".gate"; }

/// The layers after the stem in a network of moves, from 0.
inline std::string hidden_name(int layer) { return "hidden." + std::to_string(layer); }

/// A move's logit, its own part of its distance, and its part of all its siblings' distances.
constexpr int kOutputsWithDistance = 3;

/// A block's second layer adds the block's input and has no activation.
constexpr bool ends_block(int layer) { return layer > 0 && layer % 2 == 0; }

constexpr float kNormEpsilon = 1e-5F;

}  // namespace crtr

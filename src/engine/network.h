#pragma once

#include <array>
#include <memory>

#include "crtr/model.h"
#include "engine/kernels.h"
#include "engine/memory.h"
#include "engine/window_cache.h"
#include "model/bags.h"

namespace crtr::engine {

/// One thread's working memory.
struct Scratch {
  Buffer<float> trunk, branch, product, features, outputs;
  Buffer<std::uint8_t> bytes, patches;
  Buffer<std::uint32_t> picks;
  Bags bags;
  WindowCache windows;
  Buffer<Quantization> quantization;
  Layout cleared_for;  ///< The board whose border is zero in `trunk` and `branch`.
};

/// Frozen, packed weights that threads share.
class Network {
 public:
  virtual ~Network() = default;

  /// The most inputs that `forward` takes at once, chosen to stay in cache.
  virtual int chunk(const Layout& layout) const = 0;
  /// The outputs for `count` inputs from `first` on, in `scratch`.
  virtual Rows<const float> forward(const Observations& inputs, std::size_t first, int count,
                                    Scratch& scratch) const = 0;
};

/// For the dense, window, pairs and terms encoders.
std::shared_ptr<const Network> make_dense_network(const Model& model, Precision precision);
std::shared_ptr<const Network> make_conv_network(const Model& model, Precision precision);

}  // namespace crtr::engine

/// The LibTorch back end's network. The caller owns the result.
extern "C" crtr::engine::Network* crtr_new_scorer(const crtr::Model& model, crtr::Device device,
                                                  int gpu);

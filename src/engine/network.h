#pragma once

#include <array>
#include <memory>

#include "crtr/model.h"
#include "encoders/table.h"
#include "engine/kernels.h"
#include "engine/memory.h"
#include "engine/narrow_layer.h"
#include "engine/running_stem.h"
#include "engine/running_sums.h"
#include "engine/window_cache.h"

namespace crtr::engine {

constexpr int kUsualBatch = 20;

/// One thread's working memory, for one network.
struct Scratch {
  Buffer<float> trunk, branch, product, features, outputs;
  NarrowScratch narrow;
  Buffer<std::int16_t> levels, planes;
  RunningStem stem;
  Bags bags, uses;
  RunningSums sums;
  WindowCache windows;
  Layout cleared_for;  ///< The board whose border is zero in `trunk` and `branch`.
};

/// The head, multiplied out with one embedding. The dot product of any other with that is then
/// `constant` plus that of its features with `weights`.
struct FoldedHead {
  std::vector<float> weights;
  float constant = 0;
};

/// Frozen, packed weights that threads share.
class Network {
 public:
  virtual ~Network() = default;

  /// The most inputs that `forward` takes at once, chosen to stay in cache.
  virtual int chunk(const Layout& layout) const = 0;
  /// With fewer inputs at once, the processor waits for the weights.
  virtual int efficient_batch() const { return kUsualBatch; }
  /// The outputs for `count` inputs from `first` on, in `scratch`.
  virtual Rows<const float> forward(const Observations& inputs, std::size_t first, int count,
                                    Scratch& scratch) const = 0;

  /// Whether the next two give anything. They spare each input the head's matrix product.
  virtual bool folds_head() const { return false; }
  virtual std::shared_ptr<const FoldedHead> fold_head(std::span<const float> /*embedding*/) const {
    return nullptr;
  }
  /// What the head reads.
  virtual Rows<const float> features(const Observations& /*inputs*/, std::size_t /*first*/,
                                     int /*count*/, Scratch& /*scratch*/) const {
    return {};
  }
};

std::shared_ptr<const Network> make_dense_network(const Model& model, Precision precision,
                                                  const NarrowProducts& products);
std::shared_ptr<const Network> make_conv_network(const Model& model, Precision precision,
                                                 const NarrowProducts& products);

}  // namespace crtr::engine

/// The LibTorch back end's network. The caller owns the result.
extern "C" crtr::engine::Network* crtr_new_scorer(const crtr::Model& model,
                                                  crtr::Precision precision, crtr::Device device,
                                                  int gpu);

#pragma once

#include "core/fail.h"
#include "encoders/encoder.h"

namespace crtr {

/// A ResNet of 3x3 convolutions, with global average pooling.
class ConvEncoder final : public EncoderKind {
 public:
  Trunk trunk() const override { return Trunk::conv; }
  bool takes_any_size(const Architecture& /*network*/) const override { return true; }

  void check(const Architecture& network) const override {
    if (network.gated) fail("the conv encoder has no gated blocks");
  }

  /// Those of one cell.
  Runs runs(const Architecture& network) const override {
    return {network.planes(), network.input.categories};
  }
  double fan_in(const Architecture& network, std::string_view /*tensor*/) const override {
    return 9.0 * network.planes();
  }

  /// Its trunk reads the cells themselves.
  void add_bag(const Architecture&, const InputPart&, Bags&) const override {}
};

}  // namespace crtr

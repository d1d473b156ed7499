#pragma once

#include "core/fail.h"
#include "crtr/recipe.h"
#include "encoders/encoder.h"
#include "model/layer_names.h"

namespace crtr {

/// Scores each move from its row of features. The second layer also reads the mean of the first
/// over the move's siblings.
class MovesEncoder final : public EncoderKind {
 public:
  Trunk trunk() const override { return Trunk::moves; }
  bool reads_numbers() const override { return true; }

  void fit(Architecture& network, const Recipe& recipe,
           const Features* /*features*/) const override {
    network.compares = recipe.compares;
  }

  void check(const Architecture& network) const override {
    if (network.head != Head::policy ||
        (network.outputs != 1 && network.outputs != kOutputsWithDistance))
      fail("the moves encoder needs the learner crtr or policy");
    check_range("depth", network.depth, 1, 256);
    check_range("the number of features", network.input.cols - Layout::kCostColumns, 0, 1024);
  }

  /// A feature is shown as it is, against its siblings' mean, and by its place in their range.
  Runs runs(const Architecture& network) const override {
    return {network.input.cols * (network.compares ? 3 : 1), 1};
  }
  void add_bag(const Architecture& /*network*/, const InputPart& /*part*/,
               Bags& /*bags*/) const override {}
};

}  // namespace crtr

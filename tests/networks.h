#pragma once

#include <hwy/targets.h>

#include "helpers.h"

// What the tests of the engine and of training's own kernels share.
namespace crtr {

inline Observations random_inputs(const Layout& layout, std::size_t count) {
  Observations inputs{layout};
  Rng rng(7);
  for (std::size_t i = 0; i < count * layout.size(); ++i) {
    if (layout.categorical()) {
      inputs.cells.push_back(rng.below(layout.categories));
    } else {
      inputs.values.push_back(static_cast<float>(4 * rng.uniform() - 2));
    }
  }
  return inputs;
}

/// The largest difference, relative to the largest expected value.
inline double relative_error(std::span<const float> found, std::span<const float> expected) {
  EXPECT_EQ(found.size(), expected.size());
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!std::isfinite(found[i])) return HUGE_VAL;
    error = std::max<double>(error, std::abs(found[i] - expected[i]));
    size = std::max<double>(size, std::abs(expected[i]));
  }
  return error / size;
}

inline std::vector<Architecture> every_kind_of_network() {
  return {
      {.input = {6, 9, 6}, .width = 512, .depth = 8},
      {.input = {3, 3, 9}, .width = 37, .depth = 2, .outputs = 5, .normalize = true},
      {.input = {4, 4, 16}, .one_hot = false, .width = 48, .depth = 0},
      {.input = {1, 39, 0}, .width = 80},
      {.head = Head::classifier, .input = {1, 7, 0}, .width = 32, .outputs = 21},
      {.head = Head::classifier, .input = {5, 5, 2}, .width = 64, .outputs = 50},
      {.input = {1, 39, 0}, .width = 40, .gated = true},
      {.encoder = Encoder::window,
       .input = {6, 7, 7},
       .width = 48,
       .depth = 6,
       .gated = true,
       .windows = {.radius = 3, .anchors = {3, 5}, .background = 0, .pooled_depth = 2}},
      // Some of these small boards have no anchor at all.
      {.encoder = Encoder::window,
       .head = Head::policy,
       .input = {2, 3, 9},
       .width = 21,
       .depth = 2,
       .outputs = 4,
       .windows = {.radius = 1, .anchors = {1}}},
      {.encoder = Encoder::pairs,
       .input = {1, 9, 5},
       .width = 40,
       .depth = 2,
       .gated = true,
       .pair_width = 32},
      {.encoder = Encoder::pairs,
       .head = Head::classifier,
       .input = {2, 2, 4},
       .width = 16,
       .pair_width = 5},
      {.encoder = Encoder::parities,
       .head = Head::classifier,
       .input = {2, 3, 2},
       .width = 16,
       .parities = {{0}, {1, 2, 5}, {0, 3, 4, 5}}},
      {.encoder = Encoder::conv, .input = {12, 12, 7}, .width = 64, .depth = 8},
      {.encoder = Encoder::conv,
       .head = Head::classifier,
       .input = {7, 10, 7},
       .width = 24,
       .outputs = 30},
      {.encoder = Encoder::conv,
       .head = Head::value,
       .input = {1, 5, 2},
       .width = 7,
       .depth = 2,
       .outputs = 1},
  };
}

/// Runs once for each instruction set that this machine has.
class EachInstructionSet : public testing::TestWithParam<std::int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

inline std::vector<std::int64_t> supported_targets() {
  std::vector<std::int64_t> targets;
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1)
    targets.push_back(left & -left);
  return targets;
}

}  // namespace crtr

#include <hwy/targets.h>

#include <array>

#include "crtr/estimator.h"
#include "helpers.h"
#include "train/torch/network.h"

namespace crtr {
namespace {

Observations random_inputs(const Layout& layout, std::size_t count) {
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

std::vector<float> torch_outputs(const Model& model, Observations inputs) {
  const std::size_t size = inputs.layout.size();
  for (std::size_t i = 0; i < inputs.values.size(); ++i) {
    inputs.values[i] = (inputs.values[i] - model.tensors.at("input.mean").values[i % size]) *
                       model.tensors.at("input.scale").values[i % size];
  }
  const torch_backend::Network network(model.architecture, model.tensors, "", at::kCPU, false);
  return torch_backend::from_torch(network.forward(inputs, false)).values;
}

/// The largest difference, relative to the largest expected value.
double relative_error(std::span<const float> found, std::span<const float> expected) {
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

TEST(Engine, AddsUpTermsAsLibTorchDoes) {
  const Model model = perturbed_model(
      {.encoder = Encoder::terms, .input = {1, 0, 50}, .width = 32, .depth = 2, .gated = true});
  Observations inputs{model.architecture.input};
  Rng rng(3);
  for (int input = 0; input < 30; ++input) {
    for (int left = input; left > 0; --left) {
      const auto key = static_cast<Cell>(rng.below(40));
      inputs.terms.use(key,
                       [&] { return std::vector<Cell>{key, static_cast<Cell>(40 + key % 7)}; });
    }
    inputs.terms.end_observation();
  }
  EXPECT_LT(relative_error(Estimator(model).embed(inputs), torch_outputs(model, inputs)), 1e-4);
}

std::vector<Architecture> every_kind_of_network() {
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
class Engine : public testing::TestWithParam<std::int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

std::vector<std::int64_t> supported_targets() {
  std::vector<std::int64_t> targets;
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1)
    targets.push_back(left & -left);
  return targets;
}

INSTANTIATE_TEST_SUITE_P(InstructionSets, Engine, testing::ValuesIn(supported_targets()));

TEST_P(Engine, MatchesLibTorch) {
  for (const Architecture& architecture : every_kind_of_network()) {
    SCOPED_TRACE(testing::Message() << instruction_set() << ", width " << architecture.width);
    const Model model = perturbed_model(architecture);
    const Observations inputs =
        random_inputs(architecture.input, architecture.encoder == Encoder::conv ? 6 : 58);
    const std::vector<float> expected = torch_outputs(model, inputs);
    EXPECT_LT(relative_error(Estimator(model).embed(inputs), expected), 1e-4);
    EXPECT_LT(relative_error(Estimator(model, Precision::int8).embed(inputs), expected), 0.06);
    Estimator through_torch(model, Precision::fp32, Device::torch_cpu);
    EXPECT_LT(relative_error(through_torch.embed(inputs), expected), 1e-4);
  }
}

TEST_P(Engine, AScoreDoesNotDependOnItsBatch) {
  for (const Encoder encoder : {Encoder::dense, Encoder::conv, Encoder::window, Encoder::pairs}) {
    const Model model = perturbed_model({.encoder = encoder,
                                         .input = {5, 6, 4},
                                         .width = 48,
                                         .outputs = 8,
                                         .pair_width = 16,
                                         .windows = {.radius = 2, .anchors = {3}}});
    const Observations inputs = random_inputs(model.architecture.input, 53);
    for (const Precision precision : {Precision::fp32, Precision::int8}) {
      Estimator together(model, precision);
      Estimator apart(together);
      const auto all = together.embed(inputs);
      for (std::size_t first = 0, count = 1; first + count <= inputs.count(); first += count++) {
        Observations some{inputs.layout};
        some.append(inputs, first, count);
        EXPECT_TRUE(std::ranges::equal(apart.embed(some), all.subspan(8 * first, 8 * count)));
      }
    }
  }
}

TEST_P(Engine, ConvolvesOtherBoardSizesInTurn) {
  const Model model = perturbed_model({.encoder = Encoder::conv, .input = {8, 8, 7}, .width = 16});
  Estimator estimator(model);
  for (const Layout layout :
       {Layout{12, 12, 7}, Layout{9, 10, 7}, Layout{64, 3, 7}, Layout{8, 8, 7}}) {
    const Observations inputs = random_inputs(layout, 3);
    EXPECT_LT(relative_error(estimator.embed(inputs), torch_outputs(model, inputs)), 1e-4);
  }
}

TEST_P(Engine, Int8DoesNotOverflowWhenEveryProductIsLargest) {
  Model model =
      perturbed_model({.encoder = Encoder::conv, .input = {4, 4, 2}, .width = 32, .depth = 2});
  for (auto& [name, tensor] : model.tensors)
    std::ranges::fill(tensor.values, name.ends_with("mean") ? 0.F : 1.F);
  const Observations inputs = random_inputs(model.architecture.input, 1);
  EXPECT_LT(
      relative_error(Estimator(model, Precision::int8).embed(inputs), torch_outputs(model, inputs)),
      0.06);
}

/// The board transposed, flipped upside down and mirrored, as the bits of `image` say.
Observations image_of(const Observations& board, int image) {
  const auto [rows, cols, kinds] = board.layout;
  Observations turned{(image & 1) != 0 ? Layout{cols, rows, kinds} : board.layout, board.cells};
  for (int cell = 0; cell < rows * cols; ++cell) {
    const int row = (image & 2) != 0 ? rows - 1 - cell / cols : cell / cols;
    const int col = (image & 4) != 0 ? cols - 1 - cell % cols : cell % cols;
    turned.cells[(image & 1) != 0 ? col * rows + row : row * cols + col] = board.cells[cell];
  }
  return turned;
}

TEST(Symmetry, TiedWeightsGiveEveryImageOfABoardTheSameDistance) {
  const Model loose = perturbed_model(
      {.encoder = Encoder::window,
       .input = {5, 7, 4},
       .width = 24,
       .outputs = 16,
       .distance = Distance::l2,
       .gated = true,
       .windows = {.radius = 3, .anchors = {2}, .background = 0, .pooled_depth = 2}});
  const auto tie = [](Model model) {
    const torch_backend::Network network(model.architecture, model.tensors, "", at::kCPU, false,
                                         true);
    for (auto& [name, tensor] : model.tensors)
      tensor = torch_backend::from_torch(network.whole(name));
    return model;
  };
  const auto distance = [](const Model& model, int image) {
    Estimator estimator(model);
    const Observations state = random_inputs(model.architecture.input, 1);
    Observations end = state;
    std::ranges::rotate(end.cells, end.cells.begin() + 3);
    const Goal goal = estimator.take_goal(image_of(end, image), 0);
    float found = 0;
    estimator.measure(image_of(state, image), std::array{&goal}, {&found, 1});
    return found;
  };
  const Model tied = tie(loose);
  for (int image = 1; image < 8; ++image) {
    EXPECT_NEAR(distance(tied, image) / distance(tied, 0), 1, 1e-4) << image;
    EXPECT_GT(std::abs(distance(loose, image) / distance(loose, 0) - 1), 1e-3) << image;
  }
  // A checkpoint holds the whole tensors, so resuming must find the same free parts in them.
  EXPECT_EQ(tie(tied).tensors, tied.tensors);
}

}  // namespace
}  // namespace crtr

#include "crtr/estimator.h"
#include "engine/narrow_layer.h"
#include "reference.h"

namespace crtr {
namespace {

TEST(Engine, AddsUpTermsAsLibTorchDoes) {
  const Model model = perturbed_model({.encoder = Encoder::terms,
                                       .input = Layout::terms(50),
                                       .width = 32,
                                       .depth = 2,
                                       .gated = true});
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

class Engine : public EachInstructionSet {};

INSTANTIATE_TEST_SUITE_P(InstructionSets, Engine, testing::ValuesIn(supported_targets()));

TEST_P(Engine, MatchesLibTorch) {
  for (const Architecture& architecture : every_kind_of_network()) {
    SCOPED_TRACE(testing::Message() << instruction_set() << ", width " << architecture.width);
    const Model model = perturbed_model(architecture);
    const Observations inputs =
        random_inputs(architecture.input, architecture.encoder == Encoder::conv ? 6 : 58);
    const std::vector<float> expected = torch_outputs(model, inputs);
    EXPECT_LT(relative_error(Estimator(model).embed(inputs), expected), 1e-4);
    EXPECT_LT(relative_error(Estimator(model, Precision::int8).embed(inputs), expected),
              architecture.encoder == Encoder::conv ? 0.01 : 0.06);
    EXPECT_LT(relative_error(Estimator(model, Precision::bf16).embed(inputs), expected), 0.015);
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
    for (const Precision precision : {Precision::fp32, Precision::int8, Precision::bf16}) {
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

TEST_P(Engine, AConvolutionThatWasUpdatedIsTheOneFromNothing) {
  const Model model = perturbed_model({.encoder = Encoder::conv, .input = {5, 7, 4}, .width = 16});
  Observations board = random_inputs(model.architecture.input, 1);
  Estimator running(model);
  for (Cell& cell : board.cells) {
    cell = (cell + 1) % 4;
    EXPECT_TRUE(std::ranges::equal(running.embed(board), Estimator(running).embed(board)));
  }
}

TEST_P(Engine, ProductsInPairsAreExactlyThePlainOnes) {
  const engine::Kernels& kernels = engine::best_kernels();
  if (kernels.narrow.pairing.multiply == nullptr) GTEST_SKIP() << "it multiplies nothing in pairs";
  engine::NarrowProducts plain = kernels.narrow;
  plain.pairing = {};
  constexpr std::size_t kCols = 48;
  constexpr std::size_t kRows = 105;
  Rng rng(5);
  // Each leaves another number of words over. Few weights are not 0, so that those are the largest.
  for (const int inputs : {257, 300, 352, 480}) {
    std::vector<float> weights(inputs * kCols);
    std::vector<float> values(inputs * (kRows + 1));
    for (float& weight : weights) weight = rng.below(16) > 0 ? 0.F : rng.below(2) > 0 ? 1.F : -1.F;
    for (float& value : values)
      value = std::clamp(static_cast<float>(3 * rng.uniform() - 1), 0.F, 1.F);
    const auto product_by = [&](const engine::NarrowProducts& products) {
      engine::Packer packer(kernels);
      const engine::NarrowLayer layer(packer, products, Precision::int8, {inputs, kCols},
                                      {weights.data(), kCols}, std::vector<float>(kCols));
      engine::NarrowScratch scratch;
      std::vector<float> results((kRows + engine::NarrowProducts::kRowSlack) * kCols);
      layer.multiply(
          layer.narrow({values.data(), static_cast<std::size_t>(inputs)}, kRows, scratch), kRows,
          {results.data(), kCols});
      return results;
    };
    EXPECT_EQ(product_by(kernels.narrow), product_by(plain)) << inputs;
  }
}

TEST_P(Engine, ConvolvesOtherBoardSizesInTurn) {
  const Model model = perturbed_model({.encoder = Encoder::conv, .input = {8, 8, 7}, .width = 16});
  Estimator estimator(model);
  Estimator halved(model, Precision::bf16);
  Estimator whole(model, Precision::int8);
  for (const Layout layout :
       {Layout{12, 12, 7}, Layout{9, 10, 7}, Layout{64, 3, 7}, Layout{8, 8, 7}}) {
    const Observations inputs = random_inputs(layout, 3);
    EXPECT_LT(relative_error(estimator.embed(inputs), torch_outputs(model, inputs)), 1e-4);
    EXPECT_LT(relative_error(halved.embed(inputs), torch_outputs(model, inputs)), 0.015);
    EXPECT_LT(relative_error(whole.embed(inputs), torch_outputs(model, inputs)), 0.01);
  }
}

TEST_P(Engine, ASumThatWasUpdatedIsTheOneFromNothing) {
  for (const Encoder encoder : {Encoder::dense, Encoder::window, Encoder::pairs}) {
    for (const int background : {-1, 0}) {
      const Model model =
          perturbed_model({.encoder = encoder,
                           .input = {5, 4, 4},
                           .width = 208,
                           .depth = 0,
                           .outputs = 8,
                           .pair_width = 48,
                           .windows = {.radius = 4, .anchors = {3}, .background = background}});
      // Each board is the last with up to three cells changed, as in a search.
      Observations walk = random_inputs(model.architecture.input, 1);
      Rng rng(1);
      for (std::size_t step = 1; step < 100; ++step) {
        walk.append(Observations(walk), step - 1);
        for (std::size_t left = rng.below(4); left > 0; --left)
          walk.cells[20 * step + rng.below(20)] = rng.below(4);
      }
      EXPECT_LT(relative_error(Estimator(model).embed(walk), torch_outputs(model, walk)), 1e-4);
      for (const Precision precision : {Precision::fp32, Precision::int8}) {
        Estimator seasoned(model, precision);
        const auto all = seasoned.embed(walk);
        for (std::size_t step = 0; step < walk.count(); ++step)
          EXPECT_TRUE(std::ranges::equal(Estimator(seasoned).take_goal(walk, step).embedding,
                                         all.subspan(8 * step, 8)));
      }
    }
  }
}

TEST_P(Engine, AFirstLayerDoesNotOverflowWhenEveryRowIsLargest) {
  for (const Encoder encoder : {Encoder::dense, Encoder::pairs}) {
    for (const int cells : {23, 255, 600}) {
      if (encoder == Encoder::pairs && cells > 23) continue;
      Model model = perturbed_model(
          {.encoder = encoder, .input = {1, cells, 2}, .width = 16, .depth = 0, .pair_width = 16});
      auto& table =
          model.tensors.at(encoder == Encoder::pairs ? "pairs.weight" : "stem.weight").values;
      for (std::size_t i = 0; i < table.size(); ++i) table[i] = i % 16 < 5 ? 3 : -2;
      const Observations inputs = random_inputs(model.architecture.input, 2);
      for (const Precision precision : {Precision::fp32, Precision::int8})
        EXPECT_LT(
            relative_error(Estimator(model, precision).embed(inputs), torch_outputs(model, inputs)),
            0.01);
    }
  }
}

TEST_P(Engine, ADistanceIsTheDotProductOfTheEmbeddings) {
  const Model model = perturbed_model({.input = {3, 3, 9}, .width = 37, .depth = 2, .outputs = 5});
  const Observations inputs = random_inputs(model.architecture.input, 30);
  const std::vector<float> points = torch_outputs(model, inputs);
  std::vector<float> expected(inputs.count());
  for (std::size_t i = 0; i < points.size(); ++i) expected[i / 5] -= points[i] * points[i % 5];
  Estimator estimator(model);
  const Goal taken = estimator.take_goal(inputs, 0);
  const Goal by_hand{.embedding = taken.embedding};
  for (const Goal* goal : {&by_hand, &taken}) {
    std::vector<float> found(inputs.count());
    estimator.measure(inputs, std::vector(found.size(), goal), found);
    EXPECT_LT(relative_error(found, expected), 1e-4);
    EXPECT_TRUE(goal != &taken || found[0] == taken.own_distance);
  }
}

TEST_P(Engine, Int8DoesNotOverflowWhenEveryProductIsLargest) {
  Model model = perturbed_model({.input = {1, 4, 2}, .width = 64, .depth = 2});
  for (auto& [name, tensor] : model.tensors) {
    const bool is_matrix = name.starts_with("blocks") && tensor.shape.size() == 2;
    for (std::size_t i = 0; i < tensor.values.size(); ++i) {
      if (is_matrix) tensor.values[i] = i % 2 == 0 ? 1 : -1;
      if (name.ends_with("norm.bias")) tensor.values[i] = 100;
    }
  }
  const Observations inputs = random_inputs(model.architecture.input, 1);
  EXPECT_LT(
      relative_error(Estimator(model, Precision::int8).embed(inputs), torch_outputs(model, inputs)),
      1e-3);
}

TEST_P(Engine, AConvolutionInInt8DoesNotOverflowWhereAPlaneIsLargest) {
  // The stem copies the board, whose middle tile has the signs of the plane with most gain.
  Model model =
      perturbed_model({.encoder = Encoder::conv, .input = {12, 12, 2}, .width = 48, .depth = 2});
  Observations inputs{model.architecture.input};
  const std::span<Cell> cells = inputs.add_cells();
  for (int i = 0; i < 144; ++i) cells[i] = (i / 12 < 6) == (i % 12 < 6) ? 1 : 0;
  for (auto& [name, tensor] : model.tensors) {
    if (!name.starts_with("head"))
      std::ranges::fill(tensor.values,
                        name.ends_with("mean") || name.ends_with("bias") ? 0.F : 1.F);
  }
  for (const float brightness : {1.F, 1.2F, 1.45F, 1.7F, 1.87F}) {
    std::vector<float>& stem = model.tensors.at("stem.weight").values;
    for (std::size_t i = 0; i < stem.size(); ++i) stem[i] = i % 18 == 13 ? brightness : 0;
    EXPECT_LT(relative_error(Estimator(model, Precision::int8).embed(inputs),
                             torch_outputs(model, inputs)),
              0.005);
  }
}

}  // namespace
}  // namespace crtr

// Training's faster ways, against plain LibTorch.
#include <ATen/Parallel.h>

#include "networks.h"
#include "train/batch_queue.h"
#include "train/torch/step_graph.h"
#include "train/trainer.h"

namespace crtr::torch_backend {
namespace {

/// The outputs, and each weight's gradient of a sum of them.
Tensors both_passes(const Model& model, const Observations& inputs, Arithmetic arithmetic) {
  const Network network(model.architecture, model.tensors, "", at::kCPU, arithmetic);
  const at::Tensor outputs = network.forward(network.take(inputs), true);
  const Observations slopes = random_inputs({1, static_cast<int>(outputs.numel()), 0}, 1);
  outputs.mul(to_torch({outputs.sizes().vec(), slopes.values}, at::kCPU)).sum().backward();
  Tensors found{{"outputs", from_torch(outputs)}};
  for (const auto& [name, weight] : network.tensors()) {
    if (weight.requires_grad()) found[name] = from_torch(weight.grad());
  }
  return found;
}

std::vector<Architecture> networks_to_train() {
  std::vector<Architecture> all = every_kind_of_network();
  all[0].width = 80;
  all[0].depth = 4;
  std::erase_if(
      all, [](const Architecture& one) { return one.encoder == Encoder::conv && one.depth > 4; });
  // Tables too large to be multiplied as one-hot matrices, which go in several slices.
  all.push_back({.encoder = Encoder::pairs,
                 .input = {1, 8, 30},
                 .width = 16,
                 .depth = 2,
                 .outputs = 16,
                 .gated = true,
                 .pair_width = 48});
  all.push_back({.encoder = Encoder::window,
                 .input = {4, 5, 60},
                 .width = 16,
                 .depth = 0,
                 .windows = {.radius = 4, .anchors = {0, 1, 2, 3}, .background = 0}});
  return all;
}

void expect_gradients_of_plain_libtorch(Arithmetic arithmetic) {
  for (const Architecture& architecture : networks_to_train()) {
    const Model model = perturbed_model(architecture);
    Observations inputs =
        random_inputs(architecture.input, architecture.encoder == Encoder::conv ? 6 : 210);
    inputs.append(Observations(inputs), 0, 4);
    const Tensors found = both_passes(model, inputs, arithmetic);
    for (const auto& [name, expected] : both_passes(model, inputs, {}))
      EXPECT_LT(relative_error(found.at(name).values, expected.values), 2e-3)
          << name << " of " << name_of(architecture.encoder) << " " << architecture.width;
  }
}

class FusedLayers : public EachInstructionSet {};

INSTANTIATE_TEST_SUITE_P(InstructionSets, FusedLayers, testing::ValuesIn(supported_targets()));

TEST_P(FusedLayers, GiveLibTorchsGradients) {
  for (const int threads : {2, 1}) {
    at::set_num_threads(threads);
    expect_gradients_of_plain_libtorch({.shortcuts = true});
  }
}

TEST(CellsOnTheDevice, GiveTheGradientsOfInputsMadeHere) {
  expect_gradients_of_plain_libtorch({.sends_cells = true});
}

TEST(StepGraph, ReplaysJustTheBatchesThatHaveItsShapeWithTheirOwnValues) {
  const Model model = perturbed_model({.input = {3, 3, 9}, .width = 16, .depth = 0});
  const Network network(model.architecture, model.tensors, "", at::kCPU, {.sends_cells = true});
  StepGraph graph(network,
                  [](const Feed& feed) { return feed.inputs.rows.sum().add(feed["extra"].sum()); });
  const auto replay = [&](std::size_t rows, int value) {
    const Batch batch{.inputs = {model.architecture.input, std::vector<Cell>(9 * rows, value)},
                      .numbers = {{"extra", {std::int64_t{100} * value}}},
                      .children = {model.architecture.input}};
    const auto figures = graph.replay(Feed(batch, network));
    return figures ? figures->item<int>() : -1;
  };
  for (int warm_up = 0; warm_up < 3; ++warm_up) EXPECT_EQ(replay(2, 1), -1);
  EXPECT_EQ(replay(2, 2), 236);
  EXPECT_EQ(replay(2, 3), 354);
  EXPECT_EQ(replay(5, 3), -1);
  EXPECT_EQ(replay(2, 4), 472);
}

TEST(StepGraph, TrainsAsSingleStepsDo) {
  const auto domain = make_domain("lightsout:size=4");
  for (const Learner learner : {Learner::crtr, Learner::deepcubea, Learner::policy}) {
    Recipe recipe{.learner = learner,
                  .encoder = Encoder::conv,
                  .width = 8,
                  .depth = 2,
                  .batch = 8,
                  .target_every = 3,
                  .bf16 = Switch::off};
    const Model model = untrained_model(*domain, recipe);
    const auto episodes = generated_episodes(*domain, recipe);
    const auto train = [&](bool graph) {
      recipe.graph = graph;
      const auto trainer =
          make_trainer({model.architecture, recipe, model.tensors, 1, Device::torch_cpu});
      BatchLoader sampler(*episodes, recipe, model);
      for (int step = 0; step < 10; ++step) trainer->step(sampler.sample(step), step, 1e-2);
      EXPECT_EQ(trainer->take_results().size(), 10);
      return trainer->state();
    };
    EXPECT_EQ(train(true), train(false));
  }
}

TEST(BatchQueue, GivesTheSameBatchesFromAnyNumberOfThreads) {
  const auto domain = make_domain("npuzzle");
  const Recipe recipe{.pool = 300, .fresh = 5, .width = 16, .batch = 16};
  const Model model = untrained_model(*domain, recipe);
  const auto draw = [&](int threads) {
    const auto episodes = generated_episodes(*domain, recipe);
    BatchQueue queue(BatchLoader(*episodes, recipe, model), 3, threads);
    Observations all{model.architecture.input};
    for (int step = 0; step < 100; ++step) all.append(queue.next().inputs, 0, 32);
    return all.cells;
  };
  EXPECT_EQ(draw(5), draw(0));
}

}  // namespace
}  // namespace crtr::torch_backend

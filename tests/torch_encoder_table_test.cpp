// A new encoder needs only its own code and a line of the table.
#include "crtr/estimator.h"
#include "encoders/table.h"
#include "model/model_file.h"
#include "reference.h"
#include "train/batch_queue.h"
#include "train/trainer.h"

namespace crtr {
namespace {

/// A sum of embeddings, one for each cell together with the next.
class BigramEncoder final : public EncoderKind {
  Runs runs(const Architecture& network) const override {
    return {static_cast<int>(network.input.size()) - 1,
            network.input.categories * network.input.categories};
  }
  std::string table() const override { return "bigrams.weight"; }
  std::int64_t stem_inputs(const Architecture& /*network*/) const override { return 16; }

  void add_bag(const Architecture& network, const InputPart& part, Bags& bags) const override {
    const int kinds = network.input.categories;
    std::vector<std::uint32_t> picks(part.cells.size() - 1);
    for (std::size_t i = 0; i < picks.size(); ++i)
      picks[i] = (i * kinds + part.cells[i]) * kinds + part.cells[i + 1];
    bags.add(picks);
  }
};

class WithAToyEncoder : public testing::Test {
 protected:
  void SetUp() override {
    encoder_table().push_back({"bigrams", std::make_shared<BigramEncoder>()});
  }
  void TearDown() override { encoder_table().pop_back(); }
};

TEST_F(WithAToyEncoder, ItIsChosenByNameTrainedStoredAndRunByTheEngine) {
  const auto domain = make_domain("npuzzle:size=3");
  const Recipe recipe{
      .encoder = parse_choice<Encoder>("encoder", "bigrams"), .width = 16, .depth = 2, .batch = 8};
  Model model = untrained_model(*domain, recipe);
  const Tensor untrained = model.tensors.at("bigrams.weight");
  EXPECT_EQ(untrained.shape, (std::vector<std::int64_t>{8 * 9 * 9, 16}));
  const auto episodes = generated_episodes(*domain, recipe);
  const auto trainer = make_trainer({model.architecture, recipe, model.tensors, 1, Device::cpu});
  BatchLoader loader(*episodes, recipe, model);
  for (int step = 0; step < 5; ++step) trainer->step(loader.sample(step), step, 1e-2);
  model.tensors = trainer->weights();
  model = parse_model(format_model(model));
  EXPECT_EQ(name_of(model.architecture.encoder), "bigrams");
  EXPECT_GT(relative_error(model.tensors.at("bigrams.weight").values, untrained.values), 0.01);

  const Observations steps = generate_trajectories(*domain, 2, 1).steps;
  const std::vector<float> expected = torch_outputs(model, steps);
  EXPECT_LT(relative_error(Estimator(model).embed(steps), expected), 1e-4);
  EXPECT_LT(relative_error(Estimator(model, Precision::int8).embed(steps), expected), 0.1);
  // This would send cells to the device, if the encoder could make its bags there.
  Estimator through_torch(model, Precision::bf16, Device::torch_cpu);
  EXPECT_LT(relative_error(through_torch.embed(steps), expected), 0.03);
}

}  // namespace
}  // namespace crtr

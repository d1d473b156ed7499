#include <array>
#include <fstream>

#include "crtr/estimator.h"
#include "reference.h"
#include "train/torch/network.h"

namespace crtr {

std::vector<float> torch_outputs(const Model& model, const Observations& inputs) {
  Observations scaled = inputs;
  const std::size_t size = inputs.layout.size();
  for (std::size_t i = 0; i < inputs.values.size(); ++i) {
    scaled.values[i] = (inputs.values[i] - model.tensors.at("input.mean").values[i % size]) *
                       model.tensors.at("input.scale").values[i % size];
  }
  const torch_backend::Network network(model.architecture, model.tensors, "", at::kCPU);
  auto outputs = torch_backend::from_torch(network.forward(network.take(scaled), false)).values;
  if (const auto record = record_of(model, inputs); !record.empty()) {
    std::ofstream file(record);
    for (const float value : outputs) file << fmt::format("{}\n", value);
  }
  return outputs;
}

namespace {

TEST(Scorer, RunsEveryKindOfNetworkThroughLibTorch) {
  for (const Architecture& architecture : every_kind_of_network()) {
    SCOPED_TRACE(testing::Message() << "width " << architecture.width);
    const Model model = perturbed_model(architecture);
    const Observations inputs = random_inputs(architecture.input, 6);
    const std::vector<float> expected = torch_outputs(model, inputs);
    Estimator as_cells(model, Precision::bf16, Device::torch_cpu);
    EXPECT_LT(relative_error(as_cells.embed(inputs), expected), 0.03);
    Estimator through_torch(model, Precision::fp32, Device::torch_cpu);
    EXPECT_LT(relative_error(through_torch.embed(inputs), expected), 1e-4);
  }
}

/// The board transposed, flipped upside down and mirrored, as the bits of `image` say.
Observations image_of(const Observations& board, int image) {
  const auto [rows, cols, kinds, of_terms, of_moves] = board.layout;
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
    const torch_backend::Network network(model.architecture, model.tensors, "", at::kCPU,
                                         {.symmetric = true});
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

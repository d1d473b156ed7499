#include <array>
#include <fstream>

#include "crtr/estimator.h"
#include "reference.h"
#include "train/torch/network.h"
#include "train/torch/sparse.h"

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
  if (const auto record = next_record(); !record.empty()) {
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

TEST(WeightedRows, SumsAndGradientsEqualThoseOfAMatrixProduct) {
  const auto bags = std::make_shared<Bags>();
  bags->add(std::array{2U, 0U});
  bags->add(std::array{1U, 2U, 2U});
  for (const float weight : {1.5F, -2.F, 0.25F, 3.F, 1.F}) bags->add_weight(weight);
  const at::Tensor matrix = torch_backend::to_torch({{2, 3}, {-2, 0, 1.5, 0, 0.25, 4}}, at::kCPU);
  // Only the first width suits our own kernels.
  for (const std::int64_t width : {32, 5}) {
    const at::Tensor table = matrix.new_empty({3, width}).uniform_().requires_grad_();
    const at::Tensor pull = matrix.new_empty({2, width}).uniform_();
    const at::Tensor sums = torch_backend::sum_of_rows(bags, table);
    sums.mul(pull).sum().backward();
    EXPECT_TRUE(sums.allclose(matrix.mm(table), 1e-5, 1e-6));
    EXPECT_TRUE(table.grad().allclose(matrix.t().mm(pull), 1e-5, 1e-6));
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

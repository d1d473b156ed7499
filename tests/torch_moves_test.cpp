// The network of moves: the engine and LibTorch against plain loops.
#include "crtr/estimator.h"
#include "helpers.h"
#include "train/torch/network.h"

namespace crtr {
namespace {

using Row = std::vector<double>;

Row times_matrix(const Row& in, const Tensor& matrix, Row out) {
  for (std::size_t i = 0; i < in.size(); ++i) {
    for (std::size_t j = 0; j < out.size(); ++j)
      out[j] += in[i] * matrix.values[i * out.size() + j];
  }
  return out;
}

Row shown_of(const Model& model, const std::vector<Row>& rows, std::size_t move) {
  const auto squashed = [](double value) { return value / (1 + std::abs(value) / 4); };
  const std::size_t cols = rows[0].size();
  Row shown(model.architecture.stem_inputs());
  for (std::size_t col = 0; col < cols; ++col) {
    const auto tensor = [&](const char* name) { return model.tensors.at(name).values[col]; };
    const double own = rows[move][col];
    shown[col] = squashed((own - tensor("input.mean")) * tensor("input.scale"));
    if (!model.architecture.compares) continue;
    double mean = 0;
    double least = own;
    double most = own;
    for (const Row& row : rows) {
      mean += row[col] / static_cast<double>(rows.size());
      least = std::min(least, row[col]);
      most = std::max(most, row[col]);
    }
    shown[cols + col] = squashed((own - mean) * tensor("input.contrast"));
    shown[2 * cols + col] = most > least ? 2 * (own - least) / (most - least) : 0;
  }
  return shown;
}

/// For one state: each move's surprise, and its distance before that is scaled.
std::pair<Row, Row> plainly_rated(const Model& model, const std::vector<Row>& rows) {
  const auto layer = [&](const Row& in, const std::string& name, Row out) {
    out = times_matrix(in, model.tensors.at(name + ".weight"), std::move(out));
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] = std::max(0.0, out[i] + model.tensors.at(name + ".bias").values[i]);
    return out;
  };
  const Row zero(model.architecture.width);
  std::vector<Row> hidden;
  Row mean = zero;
  for (std::size_t move = 0; move < rows.size(); ++move) {
    const Row& own = hidden.emplace_back(layer(shown_of(model, rows, move), "stem", zero));
    for (std::size_t i = 0; i < own.size(); ++i)
      mean[i] += own[i] / static_cast<double>(rows.size());
  }
  const Row context = times_matrix(mean, model.tensors.at("siblings.weight"), zero);
  Row surprises;
  Row distances;
  double total = 0;
  double shared = 0;
  for (Row& own : hidden) {
    for (int depth = 0; depth < model.architecture.depth; ++depth)
      own = layer(own, "hidden." + std::to_string(depth), depth == 0 ? context : zero);
    Row outputs(3);
    const std::vector<float>& head = model.tensors.at("head.weight").values;
    for (std::size_t i = 0; i < head.size(); ++i)
      outputs[i / own.size()] += head[i] * own[i % own.size()];
    total += std::exp(outputs[0]);
    shared += outputs[2];
    surprises.push_back(-outputs[0]);
    distances.push_back(outputs[1]);
  }
  for (double& surprise : surprises) surprise += std::log(total);
  for (double& distance : distances) distance += shared;
  return {surprises, distances};
}

TEST(Moves, TheEngineAndLibTorchRateEachStateAsPlainLoopsDoAlone) {
  Rng rng(0);
  for (const int features : {0, 1, 6, 7, 14, 22, 35}) {
    const bool has_distance = features % 2 == 1;
    const Model model = perturbed_model({.encoder = Encoder::moves,
                                         .head = Head::policy,
                                         .input = Layout::moves(features),
                                         .width = 11 + features,
                                         .depth = 1 + features % 3,
                                         .outputs = has_distance ? 3 : 1,
                                         .compares = features != 6});
    Observations all{model.architecture.input};
    std::vector<std::vector<Row>> states;
    for (const int moves : {3, 1, 2, 90, 1, 5, 2, 2, 17, 4}) {
      for (Row& row : states.emplace_back(moves, Row(all.layout.cols))) {
        for (double& value : row)
          all.values.push_back(static_cast<float>(value = rng.between(-6, 6)));
      }
      all.ends.push_back(all.values.size() / all.layout.cols);
    }
    std::vector<float> surprises(all.ends.back());
    std::vector<float> distances(all.ends.back());
    Estimator(model).rate_rows(all, surprises, distances);
    const torch_backend::Network network(model.architecture, model.tensors, "", at::kCPU);
    const at::Tensor outputs = network.forward(network.take(all), false).detach();
    const at::Tensor logs = (has_distance ? outputs[0] : outputs).log_softmax(1);
    for (std::int64_t state = 0, row = 0; state < std::ssize(states); ++state) {
      const auto [plain_surprises, plain_distances] = plainly_rated(model, states[state]);
      for (std::int64_t move = 0; move < std::ssize(states[state]); ++move, ++row) {
        ASSERT_NEAR(surprises[row], plain_surprises[move], 2e-3) << features;
        ASSERT_NEAR(-logs[state][move].item<float>(), plain_surprises[move], 2e-3) << features;
        if (!has_distance) continue;
        const float scale = model.tensors.at("distance.scale").values[0];
        ASSERT_NEAR(distances[row] * scale, plain_distances[move], 2e-2) << features;
        ASSERT_NEAR(outputs[1][state][move].item<float>(), plain_distances[move], 2e-2) << features;
      }
    }
  }
}

}  // namespace
}  // namespace crtr

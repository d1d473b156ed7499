#include "engine/move_network.h"

#include <algorithm>

#include "model/layer_names.h"

namespace crtr::engine {

MoveInputs pack_move_inputs(const Architecture& network, const Tensors& tensors, Packer& packer,
                            const std::string& prefix) {
  const auto packed = [&](const char* name) {
    return packer.vector(tensors.at(prefix + name).values);
  };
  return {network.input.cols, packed("input.mean"), packed("input.scale"),
          network.compares ? packed("input.contrast") : nullptr};
}

MoveNetwork::MoveNetwork(const Model& model) {
  const int width = model.architecture.width;
  const auto matrix = [&](const std::string& layer, const std::string& bias) {
    const Tensor& weight = model.tensors.at(layer + ".weight");
    return packer_.matrix(
        static_cast<int>(weight.shape[0]), width,
        [&](int input, int col) { return weight.values[input * width + col]; },
        bias.empty() ? std::span<const float>() : model.tensors.at(bias + ".bias").values);
  };
  layers_.inputs = pack_move_inputs(model.architecture, model.tensors, packer_);
  layers_.stem = matrix("stem", "stem");
  // The first hidden layer's bias comes with the siblings' share, once for them all.
  layers_.siblings = matrix("siblings", hidden_name(0));
  for (int layer = 0; layer < model.architecture.depth; ++layer)
    hidden_.push_back(matrix(hidden_name(layer), layer == 0 ? "" : hidden_name(layer)));
  layers_.hidden = hidden_;
  const std::span head = model.tensors.at("head.weight").values;
  layers_.head = packer_.vector(head.first(width));
  if (model.architecture.outputs < kOutputsWithDistance) return;
  std::vector<float> in_costs(head.begin() + width, head.end());
  const float scale = model.tensors.at("distance.scale").values[0];
  for (float& weight : in_costs) weight = scale > 0 ? weight / scale : 0;
  layers_.own_distance = packer_.vector(std::span(in_costs).first(width));
  layers_.shared_distance = packer_.vector(std::span(in_costs).last(width));
}

void MoveNetwork::rate(const Observations& rows, std::span<float> surprises,
                       std::span<float> distances, Scratch& scratch) const {
  // With these, a chunk's activations and the weights stay in the first-level cache.
  constexpr std::size_t kRowsAtOnce = 36;
  const std::size_t width = layers_.stem.cols;
  const std::size_t shown =
      std::max<std::size_t>(width, round_up(layers_.stem.inputs + kPadding, kPadding));
  for (std::size_t state = 0, first = 0; state < rows.ends.size();) {
    scratch.choices.clear();
    std::size_t count = 0;
    for (; state < rows.ends.size() && count < kRowsAtOnce; first = rows.ends[state++]) {
      const std::size_t siblings = rows.ends[state] - first;
      if (siblings == 1) surprises[first] = 0;
      if (siblings < (layers_.own_distance == nullptr ? 2 : 1)) continue;
      scratch.choices.push_back({first, static_cast<int>(siblings)});
      count += siblings;
    }
    if (count == 0) return;
    kernels_.rate_moves(layers_, rows.values.data(), scratch.choices,
                        {{scratch.shown.at_least(count * shown), shown},
                         {scratch.first.at_least(count * width), width},
                         {scratch.second.at_least(count * width), width}},
                        surprises.data(), distances.data());
  }
}

}  // namespace crtr::engine

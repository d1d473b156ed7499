#include "core/fail.h"
#include "crtr/model.h"
#include "io/safetensors.h"
#include "model/layer_names.h"

namespace crtr {
namespace {

/// The authors' names for a layer and for its normalisation.
std::pair<std::string, std::string> their_names(int layer) {
  if (layer == 0) return {"input_layer", "first_ln"};
  const std::string block = std::to_string((layer - 1) / 2);
  if (ends_block(layer)) return {"res_layers." + block, "lns_res." + block};
  return {"layers." + block, "lns." + block};
}

Tensor transposed(const Tensor& matrix) {
  if (matrix.shape.size() != 2) fail("a dense layer's weight is not a matrix");
  const std::int64_t rows = matrix.shape[0];
  const std::int64_t cols = matrix.shape[1];
  Tensor result{{cols, rows}, matrix.values};
  for (std::int64_t i = 0; i < rows * cols; ++i)
    result.values[i % cols * rows + i / cols] = matrix.values[i];
  return result;
}

Tensor find(const Tensors& tensors, const std::string& name) {
  const auto found = tensors.find(name);
  if (found == tensors.end() || found->second.shape.empty()) {
    fail("tensor '{}' is missing, so this is not one of the CRTR authors' networks", name);
  }
  return found->second;
}

/// The stem's inputs tell a state from a pair, and one-hot cells from plain numbers.
void infer_input(Architecture& network, std::int64_t stem_inputs) {
  for (const bool one_hot : {true, false}) {
    for (const Head head : {Head::embedding, Head::classifier}) {
      network.one_hot = one_hot;
      network.head = head;
      if (network.stem_inputs() == stem_inputs) return;
    }
  }
  fail("the network has {} inputs, which does not fit a {}x{} board with {} kinds of cell",
       stem_inputs, network.input.rows, network.input.cols, network.input.categories);
}

Model convert(const Tensors& theirs, const Layout& board, Distance distance) {
  const Tensor stem = find(theirs, "input_layer.weight");
  if (stem.shape.size() < 2) fail("the input layer's weight is not a matrix");
  const bool conv = stem.shape.size() == 4;
  const std::string head = conv ? "output_layer.2" : "output_layer";

  Model model;
  Architecture& network = model.architecture;
  network = {.encoder = conv ? Encoder::conv : Encoder::dense,
             .input = board,
             .width = static_cast<int>(stem.shape[0]),
             .depth = 0,
             .outputs = static_cast<int>(find(theirs, head + ".bias").shape[0]),
             .distance = distance};
  while (theirs.contains(their_names(network.depth + 1).first + ".weight")) network.depth += 2;
  infer_input(network, stem.shape[1]);
  model.learner = network.head == Head::classifier ? "supervised" : "crtr";

  model.tensors["head.weight"] = find(theirs, head + ".weight");
  model.tensors["head.bias"] = find(theirs, head + ".bias");
  for (int layer = 0; layer <= network.depth; ++layer) {
    const auto [linear, norm] = their_names(layer);
    const auto copy = [&](const std::string& from, const std::string& to) -> Tensor& {
      return model.tensors[layer_name(layer) + to] = find(theirs, from);
    };
    Tensor& weight = copy(linear + ".weight", ".weight");
    copy(linear + ".bias", ".bias");
    copy(norm + ".weight", ".norm.weight");
    copy(norm + ".bias", ".norm.bias");
    if (conv) {
      copy(norm + ".running_mean", ".norm.running_mean");
      copy(norm + ".running_var", ".norm.running_var");
    } else {
      weight = transposed(weight);
    }
  }
  model.check();
  return model;
}

}  // namespace

Model import_model(const std::filesystem::path& path, const Layout& board, Distance distance) {
  const Tensors theirs = read_state_dict(path);
  return within(path.string(), [&] { return convert(theirs, board, distance); });
}

}  // namespace crtr

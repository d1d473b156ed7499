#include "crtr/model.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/fail.h"
#include "core/limits.h"
#include "crtr/rng.h"
#include "encoders/table.h"
#include "model/layer_names.h"

namespace crtr {
namespace {

using Shape = std::vector<std::int64_t>;

std::int64_t element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

std::map<std::string, Shape> shapes_for_moves(const Architecture& network) {
  const std::int64_t width = network.width;
  std::map<std::string, Shape> all{{"stem.weight", {network.stem_inputs(), width}},
                                   {"stem.bias", {width}},
                                   {"siblings.weight", {width, width}},
                                   {"head.weight", {network.outputs, width}}};
  if (network.outputs == kOutputsWithDistance) all["distance.scale"] = {1};
  all["input.mean"] = all["input.scale"] = {network.input.cols};
  if (network.compares) all["input.contrast"] = {network.input.cols};
  for (int layer = 0; layer < network.depth; ++layer) {
    all[hidden_name(layer) + ".weight"] = {width, width};
    all[hidden_name(layer) + ".bias"] = {width};
  }
  return all;
}

}  // namespace

bool Architecture::takes_any_size() const { return kind_of(encoder).takes_any_size(*this); }

bool Architecture::sums_parts() const { return kind_of(encoder).sums_parts(); }

std::int64_t Architecture::stem_inputs() const { return kind_of(encoder).stem_inputs(*this); }

void Architecture::check() const {
  check_range("width", width, 1, 8192);
  check_range("depth", depth, 0, 256);
  check_range("outputs", outputs, 1, gives_distance() ? 8192 : 65536);
  check_range("the input's rows", input.rows, 1, 4096);
  const EncoderKind& kind = kind_of(encoder);
  if (kind.reads_terms() != input.of_terms)
    fail("terms need the terms encoder, and that reads nothing else");
  if ((kind.trunk() == Trunk::moves) != input.of_moves)
    fail("features of moves need the moves encoder, and that reads nothing else");
  if (!input.of_terms) check_range("the input's columns", input.cols, 1, 1 << 20);
  check_range("the input's categories", input.categories, 0, 65536);
  if (!kind.reads_numbers() && !reads_one_hot())
    fail("the {} encoder needs categorical cells and one_hot = true", name_of(encoder));
  kind.check(*this);
  check_range("the size of the first layer", static_cast<double>(stem_inputs()) * width, 1, 1e9);
  if (depth % 2 != 0 && !input.of_moves)
    fail("depth must be even, as a block has two layers, not {}", depth);
  if (head == Head::value && outputs != 1) fail("a value head has 1 output, not {}", outputs);
  check_range("the number of values in an input", input.size(), 0, limits::kValuesPerStep);
  double parameters = 0;
  for (const auto& [name, shape] : shapes())
    parameters += static_cast<double>(element_count(shape));
  if (parameters > limits::kParameters)
    fail("the network has {:.0f} parameters, over the limit of {}", parameters,
         limits::kParameters);
}

std::map<std::string, Shape> Architecture::shapes() const {
  if (input.of_moves) return shapes_for_moves(*this);
  std::map<std::string, Shape> all{{"head.weight", {outputs, width}}, {"head.bias", {outputs}}};
  if (!input.categorical()) all["input.mean"] = all["input.scale"] = {input.rows * input.cols};
  if (const EncoderKind& kind = kind_of(encoder); kind.has_own_table())
    all[kind.table()] = {kind.runs(*this).count * kind.runs(*this).rows, stem_inputs()};
  for (int layer = 1; gated && layer < depth; layer += 2) {
    all[gate_name(layer) + ".weight"] = {width, width};
    all[gate_name(layer) + ".bias"] = {width};
  }
  for (int layer = 0; layer <= depth; ++layer) {
    const std::string name = layer_name(layer);
    const std::int64_t inputs = layer == 0 ? stem_inputs() : width;
    all[name + ".bias"] = all[name + ".norm.weight"] = all[name + ".norm.bias"] = {width};
    if (is_convolutional(*this)) {
      all[name + ".weight"] = {width, inputs, 3, 3};
      all[name + ".norm.running_mean"] = all[name + ".norm.running_var"] = {width};
    } else {
      // The stem is stored input first, so that a one-hot input picks whole rows.
      all[name + ".weight"] = {inputs, width};
    }
  }
  return all;
}

float Calibration::to_moves(float distance) const {
  if (distances.size() < 2) return distance;
  const std::size_t right =
      std::upper_bound(distances.begin() + 1, distances.end() - 1, distance) - distances.begin();
  const float along = (distance - distances[right - 1]) / (distances[right] - distances[right - 1]);
  return moves[right - 1] + along * (moves[right] - moves[right - 1]);
}

void Model::check() const {
  architecture.check();
  search.check();
  const auto expected = architecture.shapes();
  for (const auto& [name, shape] : expected) {
    const auto found = tensors.find(name);
    if (found == tensors.end()) fail("tensor '{}' is missing", name);
    const Tensor& tensor = found->second;
    if (tensor.shape != shape || std::ssize(tensor.values) != element_count(shape)) {
      fail("tensor '{}' has shape {}, not {}", name, tensor.shape, shape);
    }
    // Unlike any_of, count_if is vectorised.
    if (std::ranges::count_if(tensor.values, [](float value) { return !std::isfinite(value); }) > 0)
      fail("tensor '{}' holds a value that is not finite", name);
  }
  for (const auto& [name, tensor] : tensors) {
    if (!expected.contains(name)) fail("tensor '{}' does not belong to this network", name);
  }
  for (const auto& [name, tensor] : reference) {
    if (!std::ranges::all_of(tensor.values, [](float value) { return std::isfinite(value); }))
      fail("the model's reference is damaged at {}", name);
  }
  const std::size_t row = architecture.input.size() + reading.left_out.size();
  if ((!reading.origin.empty() && reading.origin.size() != architecture.input.size()) ||
      std::ranges::adjacent_find(reading.left_out, std::greater_equal()) !=
          reading.left_out.end() ||
      (!reading.left_out.empty() && reading.left_out.back() >= row))
    fail("the model's reading does not fit its inputs");
  const auto& knots = calibration.distances;
  if (knots.size() != calibration.moves.size() ||
      std::ranges::adjacent_find(knots, std::greater_equal()) != knots.end()) {
    fail("the calibration is not an increasing table");
  }
}

Tensors initial_weights(const Architecture& architecture, std::uint64_t seed) {
  architecture.check();
  Rng rng(seed, Stream::weights);
  const EncoderKind& kind = kind_of(architecture.encoder);
  Tensors tensors;
  for (const auto& [name, shape] : architecture.shapes()) {
    std::vector<float> values(element_count(shape));
    if (shape.size() > 1) {
      const double fan_in = name == "stem.weight" || name == kind.table()
                                ? kind.fan_in(architecture, name)
                                : static_cast<double>(values.size()) / shape[0];
      const double bound = 1 / std::sqrt(fan_in);
      for (float& value : values) value = static_cast<float>((2 * rng.uniform() - 1) * bound);
    } else if (name.ends_with("weight") || name.ends_with("var") || name.ends_with("scale")) {
      std::ranges::fill(values, 1.F);
    }
    tensors[name] = {shape, std::move(values)};
  }
  return tensors;
}

}  // namespace crtr

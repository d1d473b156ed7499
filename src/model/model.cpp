#include "crtr/model.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/fail.h"
#include "core/limits.h"
#include "crtr/rng.h"
#include "model/layer_names.h"

namespace crtr {
namespace {

using Shape = std::vector<std::int64_t>;

std::int64_t element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

/// How many inputs of a layer are non-zero at once, which sets the scale of its initial weights.
double active_inputs(const Architecture& network, const std::string& name, const Shape& shape) {
  // Most rows of these tables are seldom picked, so they start too small to be noise for long.
  constexpr double kQuietTable = 4000;
  if (name == "pairs.weight" || (name == "stem.weight" && network.encoder == Encoder::terms))
    return kQuietTable;
  if (name != "stem.weight") return static_cast<double>(element_count(shape)) / shape[0];
  if (network.encoder == Encoder::pairs) return network.pair_width;
  if (network.encoder == Encoder::window) return network.windows.side() * network.windows.side();
  const double cells = network.encoder == Encoder::conv ? 9 : network.input.size();
  return cells * network.planes();
}

double pair_rows(const Architecture& network) {
  const auto cells = static_cast<double>(network.input.size()) * network.planes();
  return cells * (cells - 1) / 2 * network.input.categories * network.input.categories;
}

void check_windows(const Architecture& network) {
  const Windows& windows = network.windows;
  if (windows.anchors.empty()) fail("the window encoder needs a domain whose boards have anchors");
  if (network.planes() > 1) fail("the window encoder cannot read a state and a goal together");
  check_range("radius", windows.radius, 0, 64);
  check_range("an anchor", std::ranges::max(windows.anchors), 0, network.input.categories - 1);
  check_range("the background", windows.background, -1, network.input.categories - 1);
  check_range("pooled_depth", windows.pooled_depth, 0, network.depth);
  if (windows.pooled_depth % 2 != 0)
    fail("pooled_depth must be even, not {}", windows.pooled_depth);
}

/// A state's distance must be the sum of its terms', or it could not be updated as they change.
void check_terms(const Architecture& network) {
  if (network.encoder != Encoder::terms || !network.input.of_terms)
    fail("terms need the terms encoder, and that reads nothing else");
  if (network.head != Head::embedding || network.distance != Distance::dot || network.normalize ||
      network.windows.pooled_depth != 0)
    fail("the terms encoder needs a contrastive learner, distance = dot and normalize = false");
}

}  // namespace

std::vector<std::string_view> names_of(Encoder /*tag*/) {
  return {"dense", "conv", "window", "pairs", "terms"};
}

bool Architecture::takes_any_size() const {
  return encoder == Encoder::conv || (encoder == Encoder::window && windows.background >= 0);
}

bool Architecture::sums_parts() const {
  return encoder == Encoder::window || encoder == Encoder::terms;
}

std::int64_t Architecture::stem_inputs() const {
  const std::int64_t per_cell = planes() * (reads_one_hot() ? input.categories : 1);
  const auto cells = static_cast<std::int64_t>(input.size());
  if (encoder == Encoder::pairs) return pair_width;
  if (encoder == Encoder::terms) return input.categories;
  if (encoder == Encoder::window)
    return per_cell * windows.side() * windows.side() + (takes_any_size() ? 0 : cells);
  return encoder == Encoder::conv ? per_cell : per_cell * cells;
}

void Architecture::check() const {
  check_range("width", width, 1, 8192);
  check_range("depth", depth, 0, 256);
  check_range("outputs", outputs, 1, gives_distance() ? 8192 : 65536);
  check_range("the input's rows", input.rows, 1, 4096);
  if (encoder == Encoder::terms || input.of_terms)
    check_terms(*this);
  else
    check_range("the input's columns", input.cols, 1, 1 << 20);
  check_range("the input's categories", input.categories, 0, 65536);
  if (encoder != Encoder::dense && !reads_one_hot()) {
    fail("the {} encoder needs categorical cells and one_hot = true", name_of(encoder));
  }
  if (encoder == Encoder::window) check_windows(*this);
  if (encoder == Encoder::pairs) {
    check_range("pair_width", pair_width, 1, 8192);
    check_range("the size of the table of pairs", pair_rows(*this) * pair_width, 1, 2.5e8);
  }
  check_range("the size of the first layer", static_cast<double>(stem_inputs()) * width, 1, 1e9);
  if (depth % 2 != 0) fail("depth must be even, as a block has two layers, not {}", depth);
  if (encoder == Encoder::conv && gated) fail("the conv encoder has no gated blocks");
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
  std::map<std::string, Shape> all{{"head.weight", {outputs, width}}, {"head.bias", {outputs}}};
  if (!input.categorical()) all["input.mean"] = all["input.scale"] = {input.rows * input.cols};
  if (encoder == Encoder::pairs) all["pairs.weight"] = {std::llround(pair_rows(*this)), pair_width};
  for (int layer = 1; gated && layer < depth; layer += 2) {
    all[gate_name(layer) + ".weight"] = {width, width};
    all[gate_name(layer) + ".bias"] = {width};
  }
  for (int layer = 0; layer <= depth; ++layer) {
    const std::string name = layer_name(layer);
    const std::int64_t inputs = layer == 0 ? stem_inputs() : width;
    all[name + ".bias"] = all[name + ".norm.weight"] = all[name + ".norm.bias"] = {width};
    if (encoder == Encoder::conv) {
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
    // Counted, which unlike stopping at the first takes a vector at a time.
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
  Tensors tensors;
  for (const auto& [name, shape] : architecture.shapes()) {
    std::vector<float> values(element_count(shape));
    if (shape.size() > 1) {
      const double bound = 1 / std::sqrt(active_inputs(architecture, name, shape));
      for (float& value : values) value = static_cast<float>((2 * rng.uniform() - 1) * bound);
    } else if (name.ends_with("weight") || name.ends_with("var") || name.ends_with("scale")) {
      std::ranges::fill(values, 1.F);
    }
    tensors[name] = {shape, std::move(values)};
  }
  return tensors;
}

}  // namespace crtr

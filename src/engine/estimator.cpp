#include "crtr/estimator.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/fail.h"
#include "core/plugin.h"
#include "core/watch.h"
#include "encoders/cell_scan.h"
#include "engine/move_network.h"
#include "engine/network.h"
#include "engine/tiles.h"

namespace crtr {
namespace {

float distance_between(std::span<const float> from, std::span<const float> to, Distance distance) {
  const auto sum = [&](auto term) {
    return std::transform_reduce(from.begin(), from.end(), to.begin(), 0.F, std::plus(), term);
  };
  if (distance == Distance::dot) return -sum(std::multiplies());
  if (distance == Distance::l1) return sum([](float a, float b) { return std::abs(a - b); });
  const float squared = sum([](float a, float b) { return (a - b) * (a - b); });
  return distance == Distance::l2 ? std::sqrt(squared) : squared;
}

void scale_to_unit_length(std::span<float> embedding) {
  const float length = std::sqrt(-distance_between(embedding, embedding, Distance::dot));
  for (float& value : embedding) value /= std::max(length, 1e-12F);
}

void check_input(const Architecture& network, const Observations& observations) {
  const Layout& wanted = network.input;
  const Layout& given = observations.layout;
  if (wanted.categorical() != given.categorical()) {
    fail("the model reads {}",
         wanted.categorical() ? "puzzle cells, not real values" : "real values, not puzzle cells");
  }
  if (!network.takes_any_size() && wanted.size() != given.size()) {
    fail("the model reads {} values a step, not {}", wanted.size(), given.size());
  }
  if (!observations.cells.empty() && largest_cell(observations.cells) >= wanted.categories) {
    fail("the model reads cells below {}, not {}", wanted.categories,
         largest_cell(observations.cells));
  }
}

std::shared_ptr<const engine::Network> make_network(const Model& model, Precision precision,
                                                    Device device, int gpu) {
  model.check();
  if (model.architecture.input.of_moves) {
    if (device != Device::cpu || precision != Precision::fp32)
      fail("a model that scores moves from their features runs on the device cpu, in fp32");
    return nullptr;
  }
  if (device == Device::cpu) {
    const engine::NarrowProducts& products = precision == Precision::fp32
                                                 ? engine::best_kernels().narrow
                                                 : engine::best_narrow_products();
    return is_convolutional(model.architecture)
               ? engine::make_conv_network(model, precision, products)
               : engine::make_dense_network(model, precision, products);
  }
  if (precision == Precision::int8) fail("int8 runs on the device cpu alone");
  const auto make =
      reinterpret_cast<decltype(&crtr_new_scorer)>(kTorchPlugin.function("crtr_new_scorer"));
  return std::shared_ptr<const engine::Network>(make(model, precision, device, gpu));
}

}  // namespace

struct Estimator::Parts {
  Architecture architecture;
  std::shared_ptr<const engine::Network> network;
  std::shared_ptr<const engine::MoveNetwork> of_moves;  ///< In its place.
  engine::Scratch scratch;
  engine::MoveNetwork::Scratch move_scratch;
  std::vector<float> outputs;
  Observations pairs;

  /// Calls `visit(first, count)` for the pieces that the network takes at once.
  template <class Visit>
  void for_each_chunk(const Observations& observations, const Visit& visit) {
    if (of_moves) fail("this model scores moves from their features, and embeds no states");
    check_input(architecture, observations);
    const std::size_t count = observations.count() / architecture.planes();
    const std::size_t chunk = network->chunk(observations.layout);
    for (std::size_t first = 0; first < count; first += chunk) {
      check_stop();
      visit(first, static_cast<int>(std::min(chunk, count - first)));
    }
  }

  void measure_folded(const Observations& observations, std::span<const Goal* const> goals,
                      std::span<float> distances) {
    const auto dot = engine::best_kernels().dot;
    for_each_chunk(observations, [&](std::size_t first, int count) {
      const auto features = network->features(observations, first, count, scratch);
      for (std::size_t row = first; row < std::min(first + count, goals.size()); ++row) {
        const auto& [weights, constant] =
            *static_cast<const engine::FoldedHead*>(goals[row]->prepared.get());
        distances[row] = -constant - dot(features[row - first], weights.data(),
                                         static_cast<int>(weights.size()));
      }
    });
  }
};

Estimator::Estimator(const Model& model, Precision precision, Device device, int gpu)
    : parts_(std::make_unique<Parts>(model.architecture,
                                     make_network(model, precision, device, gpu))) {
  if (model.architecture.input.of_moves)
    parts_->of_moves = std::make_shared<engine::MoveNetwork>(model);
}

Estimator::Estimator(const Estimator& other)
    : parts_(std::make_unique<Parts>(other.parts_->architecture, other.parts_->network,
                                     other.parts_->of_moves)) {}

Estimator::~Estimator() = default;

const Architecture& Estimator::architecture() const { return parts_->architecture; }

std::size_t Estimator::efficient_batch() const {
  return parts_->of_moves ? engine::kUsualBatch : parts_->network->efficient_batch();
}

void Estimator::rate_rows(const Observations& rows, std::span<float> surprises,
                          std::span<float> distances) {
  if (!parts_->of_moves || rows.layout != architecture().input)
    fail("the model does not read moves with {} features", rows.layout.cols - Layout::kCostColumns);
  parts_->of_moves->rate(rows, surprises, distances, parts_->move_scratch);
}

std::span<const float> Estimator::embed(const Observations& observations) {
  const Architecture& shape = architecture();
  parts_->outputs.resize(observations.count() / shape.planes() * shape.outputs);
  parts_->for_each_chunk(observations, [&](std::size_t first, int rows) {
    const auto result = parts_->network->forward(observations, first, rows, parts_->scratch);
    for (int row = 0; row < rows; ++row) {
      const auto out =
          std::span(parts_->outputs).subspan((first + row) * shape.outputs, shape.outputs);
      std::copy_n(result[row], out.size(), out.begin());
      if (shape.normalize && shape.head == Head::embedding) scale_to_unit_length(out);
    }
  });
  return parts_->outputs;
}

Goal Estimator::take_goal(const Observations& observations, std::size_t row) {
  Goal goal;
  goal.observation.layout = observations.layout;
  goal.observation.append(observations, row);
  if (architecture().head == Head::embedding) {
    const auto embedding = embed(goal.observation);
    goal.embedding.assign(embedding.begin(), embedding.end());
    goal.own_distance = distance_between(embedding, embedding, architecture().distance);
    if (parts_->network->folds_head()) {
      goal.prepared = parts_->network->fold_head(goal.embedding);
      measure(goal.observation, std::array<const Goal*, 1>{&goal}, {&goal.own_distance, 1});
    }
  }
  return goal;
}

void Estimator::measure(const Observations& observations, std::span<const Goal* const> goals,
                        std::span<float> distances) {
  const Architecture& shape = architecture();
  if (shape.head == Head::policy) fail("a policy rates moves, and gives no distance");
  const auto is_folded = [](const Goal* goal) { return goal->prepared != nullptr; };
  if (parts_->network->folds_head() && std::ranges::all_of(goals, is_folded))
    return parts_->measure_folded(observations, goals, distances);
  const bool paired = shape.head == Head::classifier;
  parts_->pairs.reset(observations.layout);
  for (std::size_t row = 0; paired && row < goals.size(); ++row) {
    parts_->pairs.append(observations, row);
    parts_->pairs.append(goals[row]->observation, 0);
  }
  const auto outputs = embed(paired ? parts_->pairs : observations);
  for (std::size_t row = 0; row < goals.size(); ++row) {
    const auto out = outputs.subspan(row * shape.outputs, shape.outputs);
    if (shape.head == Head::embedding) {
      distances[row] = distance_between(out, goals[row]->embedding, shape.distance);
    } else {
      distances[row] =
          paired ? static_cast<float>(std::ranges::max_element(out) - out.begin()) : out[0];
    }
  }
}

void Estimator::distances_to_end(
    const Dataset& data, std::size_t episode,
    const std::function<void(const Observations&, std::span<const float>)>& visit) {
  Observations end{data.layout()};
  data.read(episode, data.length(episode) - 1, 1, end);
  const Goal goal = take_goal(end, 0);
  data.scan(episode, [&](const Observations& steps) {
    std::vector<float> distances(steps.count());
    measure(steps, std::vector(distances.size(), &goal), distances);
    for (float& distance : distances) distance -= goal.own_distance;
    visit(steps, distances);
  });
}

const char* instruction_set() { return engine::best_kernels().instruction_set; }

}  // namespace crtr

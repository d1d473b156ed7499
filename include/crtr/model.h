#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "crtr/choice.h"
#include "crtr/observations.h"
#include "crtr/search_settings.h"

namespace crtr {

enum class Encoder : std::uint8_t { dense, conv };
constexpr auto names_of(Encoder /*tag*/) { return name_list("dense", "conv"); }

/// What the outputs mean: a point to compare with the goal's, logits over the distance between a
/// state and a goal read together, or the moves left from a state.
enum class Head : std::uint8_t { embedding, classifier, value };
constexpr auto names_of(Head /*tag*/) { return name_list("embedding", "classifier", "value"); }

enum class Distance : std::uint8_t { dot, l2, squared_l2, l1 };
constexpr auto names_of(Distance /*tag*/) { return name_list("dot", "l2", "squared_l2", "l1"); }

enum class Precision : std::uint8_t { fp32, int8 };
constexpr auto names_of(Precision /*tag*/) { return name_list("fp32", "int8"); }

struct Tensor {
  std::vector<std::int64_t> shape;
  std::vector<float> values;

  bool operator==(const Tensor&) const = default;
};
using Tensors = std::map<std::string, Tensor>;

/// A stem, depth / 2 residual blocks and a linear head.
struct Architecture {
  Encoder encoder = Encoder::dense;
  Head head = Head::embedding;
  Layout input;
  bool one_hot = true;  ///< Otherwise a dense network reads cells as plain numbers.
  int width = 256;
  int depth = 4;
  int outputs = 64;
  Distance distance = Distance::dot;
  bool normalize = false;  ///< Scale embeddings to length 1.

  /// Observations read together: the state, and for a classifier the goal.
  int planes() const { return head == Head::classifier ? 2 : 1; }
  bool reads_one_hot() const { return one_hot && input.categorical(); }
  /// Values that enter the stem: in all for a dense network, per cell for a convolutional one.
  std::int64_t stem_inputs() const;
  /// Throws Error if no network can have this shape.
  void check() const;
  /// The name and shape of every tensor.
  std::map<std::string, std::vector<std::int64_t>> shapes() const;
};

/// An increasing, piecewise linear map from learned distance to moves. Empty, it changes nothing.
struct Calibration {
  std::vector<float> distances;
  std::vector<float> moves;

  float to_moves(float distance) const;
};

/// The domain of a model that learnt from trajectories without rules.
constexpr std::string_view kNoDomain = "data";

/// Plain data: the only link between training and the inference engine.
struct Model {
  std::string domain;  ///< The spec it was trained on, or kNoDomain.
  std::string learner;
  Architecture architecture;
  Calibration calibration;
  SearchSettings search;
  Precision precision = Precision::fp32;
  std::string recipe;  ///< The training settings, as TOML.
  std::int64_t steps = 0;
  double train_seconds = 0;
  std::uint32_t data_checksum = 0;  ///< Of the trajectories it was trained on, if they were given.
  std::vector<std::size_t> held_out;  ///< Which of those episodes it never saw.
  std::vector<std::string> features;  ///< Their columns' names, if they had any.
  Tensors tensors;

  /// Throws Error unless the tensors are finite and fit the architecture.
  void check() const;
};

/// The untrained weights for `seed`.
Tensors initial_weights(const Architecture& architecture, std::uint64_t seed);

Model load_model(const std::filesystem::path& path);
/// Replaces the file atomically.
void save_model(const Model& model, const std::filesystem::path& path);

/// Reads a state dict of the paper's authors' dense or convolutional network. `board` is the input
/// it was trained on, and `distance` the one it was trained with.
Model import_model(const std::filesystem::path& path, const Layout& board, Distance distance);

}  // namespace crtr

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crtr/choice.h"
#include "crtr/observations.h"
#include "crtr/reading.h"
#include "crtr/search_settings.h"

namespace crtr {

/// A place in the table of encoders. `window` and `terms` run one dense network on the cells around
/// each anchor, or on each term, and add up the results. `pairs` is a dense network whose input is
/// a sum of learned vectors, one for every two cells. `moves` scores each move from its row of
/// features, beside its siblings. `parities` is a dense network on the parities of sets of cells.
enum class Encoder : std::uint8_t { dense, conv, window, pairs, terms, moves, parities };
std::vector<std::string_view> names_of(Encoder tag);

/// What the outputs mean: a point to compare with the goal's, logits over the distance between a
/// state and a goal read together, the moves left from a state, or logits over its next move.
enum class Head : std::uint8_t { embedding, classifier, value, policy };
constexpr auto names_of(Head /*tag*/) {
  return name_list("embedding", "classifier", "value", "policy");
}

enum class Distance : std::uint8_t { dot, l2, squared_l2, l1 };
constexpr auto names_of(Distance /*tag*/) { return name_list("dot", "l2", "squared_l2", "l1"); }

enum class Precision : std::uint8_t { fp32, int8, bf16 };
constexpr auto names_of(Precision /*tag*/) { return name_list("fp32", "int8", "bf16"); }

/// Where a network runs. `torch_cpu` scores through LibTorch as `cuda` does, but needs no GPU.
enum class Device : std::uint8_t { cpu, cuda, torch_cpu };
constexpr auto names_of(Device /*tag*/) { return name_list("cpu", "cuda", "torch-cpu"); }

struct Tensor {
  std::vector<std::int64_t> shape;
  std::vector<float> values;

  bool operator==(const Tensor&) const = default;
};
using Tensors = std::map<std::string, Tensor>;

/// What the window encoder looks at.
struct Windows {
  int radius = 0;
  std::vector<Cell> anchors;  ///< The kinds of cell that get a window.
  /// The kind of cell that looks like the outside of the board, which lets the network take any
  /// size. With -1 there is none: the size is fixed, and a window also knows where it is.
  int background = -1;
  int pooled_depth = 0;  ///< The last layers, which run on the sum of the windows.

  int side() const { return 2 * radius + 1; }
};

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
  bool gated = false;      ///< Multiply the inside of each block by a linear map of its input.
  int pair_width = 0;      ///< Of the pairs encoder's vectors.
  Windows windows;
  bool compares = false;  ///< Each feature of a move is also shown against its siblings'.
  std::vector<std::vector<int>> parities;  ///< The sets of cells that the parities encoder reads.

  /// Observations read together: the state, and for a classifier the goal.
  int planes() const { return head == Head::classifier ? 2 : 1; }
  /// Otherwise it rates a state's moves.
  bool gives_distance() const { return head != Head::policy; }
  bool gives_embedding() const { return head == Head::embedding; }
  /// Otherwise it knows only the goal that it was trained on.
  bool reads_goal() const { return head == Head::embedding || head == Head::classifier; }
  bool reads_one_hot() const { return one_hot && input.categorical(); }
  bool takes_any_size() const;
  /// Whether it adds up its results for several parts of an input, such as windows or terms.
  bool sums_parts() const;
  /// The first layer that runs on the sum of the windows, counting the stem as 0.
  int first_pooled_layer() const { return depth + 1 - windows.pooled_depth; }
  /// Values that enter the stem: per cell of a convolutional network, per window, or in all.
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

/// Salted hashes of episodes' values, by which a model knows them again in any file and order. They
/// are far too short to give a step back.
struct Fingerprints {
  std::uint32_t salt = 0;
  std::vector<std::uint64_t> trained_on;  ///< May be empty.
  std::vector<std::uint64_t> held_out;
  std::vector<std::uint64_t> good, bad;  ///< As the user labelled them.
};

/// The domain of a model that learnt from trajectories without rules.
constexpr std::string_view kNoDomain = "data";

/// The learner of a model that has no network. A Solver takes its moves and its search, and guides
/// that by the domain's plain heuristic.
constexpr std::string_view kNoLearner = "none";

/// Plain data: the only link between training and the inference engine.
struct Model {
  std::string domain;  ///< The spec it was trained on, or kNoDomain.
  std::string rules;   ///< The domain's, if it has any.
  std::string learner;
  Architecture architecture;
  Calibration calibration;
  SearchSettings search;
  Precision precision = Precision::fp32;
  std::string recipe;  ///< The training settings, as TOML.
  std::int64_t steps = 0;
  double train_seconds = 0;
  /// Its solve rate in validation, or without rules its Spearman; 0 if it was not validated.
  double validation_score = 0;
  std::uint32_t data_checksum = 0;  ///< Of the trajectories it was trained on, if they were given.
  std::vector<std::size_t> held_out;  ///< Which of those episodes it never saw.
  std::vector<std::string> features;  ///< Their columns' names, if they had any.
  Tensors tensors;
  /// Its distance is a correction, to be added to that of the domain's plain heuristic.
  bool corrects = false;
  /// How its trajectories were read. Its inputs are the features less the reading's origin.
  Reading reading;
  /// Statistics of its demonstrations, for a ProgressMeter to compare other episodes with.
  Tensors reference;
  Fingerprints fingerprints;

  /// Throws Error unless the tensors are finite and fit the architecture.
  void check() const;
};

/// Where its trajectories came from: "walks", "method" (written by hand), "self" or "data".
std::string_view teacher_of(const Model& model);

class Domain;
/// The built-in domain that `model` was trained on, with `parameters` ("key=value,...") changed.
std::shared_ptr<const Domain> domain_of(const Model& model, std::string_view parameters = "");

/// The untrained weights for `seed`.
Tensors initial_weights(const Architecture& architecture, std::uint64_t seed);

Model load_model(const std::filesystem::path& path);
/// The same, but also takes a run's folder or the name of a shipped model.
Model open_model(const std::filesystem::path& place);
/// Replaces the file atomically.
void save_model(const Model& model, const std::filesystem::path& path);
/// Rounds the weights to fp16, which halves the model's file.
void round_to_half(Tensors& tensors);

/// The file of the model called `name` that comes with crtr, if there is one.
std::optional<std::filesystem::path> shipped_model_path(std::string_view name);

/// Reads a state dict of the paper's authors' dense or convolutional network. `board` is the input
/// it was trained on, and `distance` the one it was trained with.
Model import_model(const std::filesystem::path& path, const Layout& board, Distance distance);

}  // namespace crtr

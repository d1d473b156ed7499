#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crtr/model.h"

namespace crtr {

enum class Learner : std::uint8_t { crtr, crl, supervised, deepcubea, random, policy };
constexpr auto names_of(Learner /*tag*/) {
  return name_list("crtr", "crl", "supervised", "deepcubea", "random", "policy");
}

enum class Direction : std::uint8_t { backward, forward, symmetric };
constexpr auto names_of(Direction /*tag*/) { return name_list("backward", "forward", "symmetric"); }

enum class Negatives : std::uint8_t { batch, context };
constexpr auto names_of(Negatives /*tag*/) { return name_list("batch", "context"); }

enum class ExtraNegative : std::uint8_t { none, random, first, last, earlier };
constexpr auto names_of(ExtraNegative /*tag*/) {
  return name_list("none", "random", "first", "last", "earlier");
}

enum class GapRule : std::uint8_t { clip, renormalize };
constexpr auto names_of(GapRule /*tag*/) { return name_list("clip", "renormalize"); }

enum class OptimizerKind : std::uint8_t { adam, soap };
constexpr auto names_of(OptimizerKind /*tag*/) { return name_list("adam", "soap"); }

enum class Schedule : std::uint8_t { constant, linear };
constexpr auto names_of(Schedule /*tag*/) { return name_list("constant", "linear"); }

enum class Switch : std::uint8_t { automatic, on, off };
constexpr auto names_of(Switch /*tag*/) { return name_list("auto", "on", "off"); }

/// Where a domain's trajectories come from: its `demonstrate`, the model's own searches, or a
/// method that is worked out from its moves.
enum class Teacher : std::uint8_t { domain, self, rules };
constexpr auto names_of(Teacher /*tag*/) { return name_list("domain", "self", "rules"); }

/// Every training setting. `Recipe::help` says what each one does.
struct Recipe {
  // The run
  Learner learner = Learner::crtr;
  std::int64_t seed = 0;
  double minutes = 10;
  std::int64_t steps = 0;

  // Trajectories
  std::string domain_parameters;
  int pool = 0;
  double fresh = 0;
  bool append_goal = false;
  double given_share = 0.5;

  // Recorded data
  double holdout = 0.2;
  double noise = 0;
  /// While these are true, `noise` and `discount` are ignored. Giving `set` one of those clears it.
  bool noise_from_data = false;
  bool discount_from_data = false;
  bool drop_failures = false;

  // The network
  Encoder encoder = Encoder::dense;
  int width = 256;
  int depth = 4;
  int outputs = 64;
  bool one_hot = true;
  bool gated = false;
  int pair_width = 32;
  int radius = 4;
  int pooled_depth = 2;
  bool symmetric = false;
  bool compares = true;

  // Drawing pairs
  int batch = 256;
  int repetition = 2;
  double discount = 0.9;
  int min_gap = 1;
  GapRule gap_rule = GapRule::clip;
  double goal_share = 0;

  // The contrastive loss
  Distance distance = Distance::dot;
  bool normalize = false;
  double temperature = 8;
  Direction direction = Direction::backward;
  Negatives negatives = Negatives::batch;
  bool positive_in_denominator = true;
  ExtraNegative extra_negative = ExtraNegative::none;
  bool scale_extra_negative = false;
  double loss_scale = 1;

  // Other losses
  double ranking = 0;
  double siblings = 0;
  int most_siblings = 4;
  bool descends = false;
  bool reorders = false;
  double decoys = 0;
  double spacing = 0;
  double goal_temperature = 0;
  double timing = 0;
  bool corrects = false;
  int bins = 0;
  int target_every = 25;

  // The optimiser
  OptimizerKind optimizer = OptimizerKind::adam;
  int soap_side = 512;
  double learning_rate = 2e-3;
  int warmup = 50;
  Schedule schedule = Schedule::linear;
  double weight_decay = 0;
  Switch bf16 = Switch::automatic;
  bool graph = false;

  // Validation and saving
  std::string validation_parameters;
  int validation_count = 50;
  int validation_budget = 500;
  int validate_every = 2000;
  double checkpoint_seconds = 60;
  int int8_check = 0;
  bool fp16 = false;

  // The model's search
  Algorithm search = Algorithm::bestfs;
  std::int64_t budget = 6000;
  int top_k = 0;
  double weight = 2;
  double retention = 0.8;
  int search_width = 0;
  std::int64_t shorten = -1;

  // Teaching itself
  Teacher teacher = Teacher::domain;
  double search_share = 0.5;
  int round_steps = 200;
  std::int64_t round_nodes = 200000;
  int practice_budget = 1000;
  double instance_share = 0.3;
  double generated = 0;
  int detours = 16;
  int practice_width = 16;
  double practice_noise = 0;
  double part_share = 0.5;
  int cousins = 8;

  /// Reads `name`, which is a built-in recipe of `domain` ("data" for trajectory files, "custom"
  /// for a domain of your own) or a TOML file. A table named after the learner overrides the
  /// settings above it.
  static Recipe load(std::string_view domain, std::string_view name,
                     std::optional<Learner> learner = std::nullopt);
  static Recipe parse(std::string_view toml, std::string_view source,
                      std::optional<Learner> learner = std::nullopt);
  /// A line for each setting: its name, default and meaning.
  static std::string help();

  /// Applies "key=value".
  void set(std::string_view assignment);
  /// Throws Error for a value out of range or settings that do not go together.
  void check() const;
  std::string to_toml() const;

  /// Pairs drawn from each trajectory. CRL is CRTR with one.
  int pairs_per_trajectory() const { return learner == Learner::crl ? 1 : repetition; }
  /// Whether a contrastive loss is joined by one on the distance to each trajectory's end.
  bool uses_goal() const { return ranking > 0 || siblings > 0 || spacing > 0; }
};

}  // namespace crtr

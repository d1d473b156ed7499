#pragma once

#include <functional>

#include "crtr/recipe.h"

namespace crtr {

struct Setting {
  std::string_view name;
  std::string_view help;
  double low = 0;
  double high = 1e9;
};

/// The one list of settings, which reading, writing, checking and help all follow. `group` hears
/// the title of each group before its settings are visited.
template <class AnyRecipe, class Visit>
void for_each_setting(
    AnyRecipe& r, const Visit& visit,
    const std::function<void(std::string_view)>& group = [](auto /*title*/) {}) {
  group("The run");
  visit(r.learner, {"learner", "what to train"});
  visit(r.seed, {"seed", "decides the weights, data and validation split", 0, 9e18});
  visit(r.minutes, {"minutes", "training time, unless steps is set"});
  visit(r.steps, {"steps", "training steps; 0 to go by minutes"});

  group("Trajectories");
  visit(r.domain_parameters, {"domain_parameters", "such as size=12; those after DOMAIN: win"});
  visit(r.pool, {"pool", "generated trajectories kept for reuse; 0 uses each once"});
  visit(r.fresh, {"fresh", "trajectories that enter the pool per step; 0 fixes the pool", 0, 1e6});
  visit(r.append_goal, {"append_goal", "end with the goal as search sees it, if that differs"});
  visit(r.given_share,
        {"given_share", "share of trajectories that are given plans, if any are", 0, 1});

  group("Recorded data");
  visit(r.holdout, {"holdout", "share of a data file's episodes kept for validation", 0, 0.9});
  visit(r.noise, {"noise", "added to real-valued inputs, in standard deviations", 0, 100});
  visit(r.noise_from_data,
        {"noise_from_data", "fit noise to the gaps between episodes, and vary it"});
  visit(r.discount_from_data, {"discount_from_data", "fit discount to the episodes' length"});
  visit(r.drop_failures, {"drop_failures", "do not train on episodes that seem to fail"});

  group("The network");
  visit(r.encoder, {"encoder", "kind of network; pairs gives way to dense on large boards"});
  visit(r.width, {"width", "units or channels per layer", 1, 8192});
  visit(r.depth, {"depth", "hidden layers, two to a block", 0, 256});
  visit(r.outputs, {"outputs", "size of the embedding", 1, 8192});
  visit(r.one_hot, {"one_hot", "false feeds a dense network cells as plain numbers"});
  visit(r.gated, {"gated", "multiply inside each block; not for conv"});
  visit(r.pair_width, {"pair_width", "pairs: size of the vector for two cells", 1, 8192});
  visit(r.radius, {"radius", "window: cells seen on each side of the anchor", 0, 64});
  visit(r.pooled_depth,
        {"pooled_depth", "window: the layers of depth that follow the sum", 0, 256});
  visit(r.symmetric, {"symmetric", "window: share weights among rotations and reflections"});
  visit(r.compares, {"compares", "moves: also show each feature against the other moves'"});

  group("Drawing pairs");
  visit(r.batch, {"batch", "pairs per step", 2, 65536});
  visit(r.repetition, {"repetition", "pairs from each trajectory; crl always takes 1", 1, 65536});
  visit(r.discount,
        {"discount", "of the geometric gap between a state and its future", 0, 0.999999});
  visit(r.min_gap, {"min_gap", "the smallest gap", 0, 1});
  visit(r.gap_rule, {"gap_rule", "what becomes of gaps that pass the trajectory's end"});
  visit(r.goal_share, {"goal_share", "share of pairs whose future is the last state", 0, 1});

  group("The contrastive loss");
  visit(r.distance, {"distance", "between embeddings"});
  visit(r.normalize, {"normalize", "scale embeddings to length 1"});
  visit(r.temperature, {"temperature", "divides the distances in the loss", 1e-6});
  visit(r.direction, {"direction", "backward takes the softmax over futures"});
  visit(r.negatives, {"negatives", "context uses only the pairs of the same trajectory"});
  visit(r.positive_in_denominator, {"positive_in_denominator", "false leaves negatives only"});
  visit(r.extra_negative, {"extra_negative", "one more negative from each state's trajectory"});
  visit(r.scale_extra_negative, {"scale_extra_negative", "give those scores the matrix's norm"});
  visit(r.loss_scale, {"loss_scale", "multiplies the contrastive loss"});

  group("Other losses");
  visit(r.ranking, {"ranking", "weight of a loss that orders states by distance to the end"});
  visit(r.siblings, {"siblings", "weight of a loss that puts the move taken ahead of the others"});
  visit(r.most_siblings, {"most_siblings", "other moves tried for each state", 1, 65536});
  visit(r.descends, {"descends", "siblings: put each state ahead of the one before it too"});
  visit(
      r.reorders,
      {"reorders", "siblings: leave out the moves that the plan makes later, and could make now"});
  visit(r.decoys,
        {"decoys", "siblings: chance of adding a far state that looks nearly solved", 0, 1});
  visit(r.spacing,
        {"spacing", "weight of a loss that makes the distance to the end the cost left"});
  visit(r.goal_temperature, {"goal_temperature", "for those two losses; 0 takes temperature"});
  visit(r.timing,
        {"timing", "weight of a loss that makes the first output the share of time gone"});
  visit(r.corrects, {"corrects", "learn what to add to the domain's plain heuristic"});
  visit(r.bins, {"bins", "supervised: distance classes; 0 fits the longest trajectory", 0, 8192});
  visit(r.target_every, {"target_every", "deepcubea: steps between target updates", 1});

  group("The optimiser");
  visit(r.optimizer, {"optimizer", "soap takes fewer, dearer steps"});
  visit(r.soap_side, {"soap_side", "soap leaves a matrix's longer sides to Adam", 0, 8192});
  visit(r.learning_rate, {"learning_rate", "at its highest", 1e-12, 1e6});
  visit(r.warmup, {"warmup", "steps over which the rate rises from 0"});
  visit(r.schedule, {"schedule", "linear lowers the rate to 0 by the end"});
  visit(r.weight_decay, {"weight_decay", "decoupled, on matrices only", 0, 100});
  visit(r.bf16, {"bf16", "multiply in bfloat16; auto does where that is faster"});
  visit(r.graph, {"graph", "for a GPU: replay each step as a graph, and do not wait for it"});

  group("Validation and saving");
  visit(r.validation_parameters,
        {"validation_parameters", "domain parameters, to validate on easier instances"});
  visit(r.validation_count, {"validation_count", "generated instances to validate on", 1, 1e6});
  visit(r.validation_budget,
        {"validation_budget", "nodes for each of them; 0 fits the plans' length"});
  visit(r.validate_every, {"validate_every", "most steps between validations, if steps is set", 1});
  visit(r.checkpoint_seconds, {"checkpoint_seconds", "time between checkpoints"});
  visit(r.int8_check,
        {"int8_check", "instances to decide on whether int8 becomes the default", 0, 1e6});
  visit(r.fp16, {"fp16", "store the model in half precision"});

  group("The model's search");
  visit(r.search, {"search", "stored in the model as the default --search"});
  visit(r.budget, {"budget", "likewise --budget", 1, 4e9});
  visit(r.top_k, {"top_k", "likewise --top-k", 0, 65536});
  visit(r.weight, {"weight", "likewise --weight", 0, 1e6});
  visit(r.retention, {"retention", "anytime: share of a surprise that the next move keeps", 0, 1});
  visit(r.search_width, {"search_width", "likewise --width", 0, 1 << 24});
  visit(r.shorten, {"shorten", "likewise --shorten; -1 leaves it to the search", -1});

  group("Teaching itself");
  visit(
      r.teacher,
      {"teacher", "self learns from its own searches, and rules from a method that it works out"});
  visit(r.search_share,
        {"search_share", "self: share of the time that goes to search", 0.01, 0.99});
  visit(r.round_steps, {"round_steps", "self: steps between rounds of search, if steps is set", 1});
  visit(r.round_nodes, {"round_nodes", "self: nodes in each of those rounds", 1, 4e9});
  visit(r.practice_budget,
        {"practice_budget", "self: nodes for an easier instance, or a first try", 2});
  visit(r.instance_share,
        {"instance_share", "self: share of the search that goes to your instances", 0, 1});
  visit(r.generated, {"generated", "self: weight of the domain's own problems among the easier"});
  visit(r.detours, {"detours", "self: dead ends kept from each search", 0, 65536});
  visit(r.practice_width,
        {"practice_width", "with features or stages: width of the beam that it learns from", 1,
         65536});
  visit(r.practice_noise, {"practice_noise", "self, with features: noise in that beam", 0, 100});
  visit(r.part_share,
        {"part_share", "self, with features: share of the practice on parts of plans", 0, 1});
  visit(r.cousins,
        {"cousins", "self, with features, crtr: moves of one depth that are played out", 2, 1024});
}

}  // namespace crtr

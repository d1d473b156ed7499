#include "crtr/recipe.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/embedded.h"
#include "encoders/table.h"
#include "text/toml.h"

namespace crtr {
namespace {

constexpr int kRecipeVersion = 1;

struct Setting {
  std::string_view name;
  std::string_view help;
  double low = 0;
  double high = 1e9;
  bool later = false;  ///< Than release 0.1.
};

/// The one list of settings, which reading, writing, checking and help all follow.
template <class AnyRecipe, class Visit>
void for_each_setting(AnyRecipe& r, const Visit& visit) {
  visit(r.learner, {"learner", "what to train"});
  visit(r.seed, {"seed", "decides the weights, data and validation split", 0, 9e18});
  visit(r.minutes, {"minutes", "training time, unless steps is set"});
  visit(r.steps, {"steps", "training steps; 0 to go by minutes"});

  visit(r.domain_parameters, {"domain_parameters", "such as size=12; those after DOMAIN: win"});
  visit(r.pool, {"pool", "generated trajectories kept for reuse; 0 uses each once"});
  visit(r.fresh, {"fresh", "trajectories that enter the pool per step; 0 fixes the pool", 0, 1e6});
  visit(r.append_goal, {"append_goal", "end with the goal as search sees it, if that differs"});
  visit(r.holdout, {"holdout", "share of a data file's episodes kept for validation", 0, 0.9});
  visit(r.noise, {"noise", "added to real-valued inputs, in standard deviations", 0, 100});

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

  visit(r.batch, {"batch", "pairs per step", 2, 65536});
  visit(r.repetition, {"repetition", "pairs from each trajectory; crl always takes 1", 1, 65536});
  visit(r.discount,
        {"discount", "of the geometric gap between a state and its future", 0, 0.999999});
  visit(r.min_gap, {"min_gap", "the smallest gap", 0, 1});
  visit(r.gap_rule, {"gap_rule", "what becomes of gaps that pass the trajectory's end"});
  visit(r.goal_share, {"goal_share", "share of pairs whose future is the last state", 0, 1});

  visit(r.distance, {"distance", "between embeddings"});
  visit(r.normalize, {"normalize", "scale embeddings to length 1"});
  visit(r.temperature, {"temperature", "divides the distances in the loss", 1e-6});
  visit(r.direction, {"direction", "backward takes the softmax over futures"});
  visit(r.negatives, {"negatives", "context uses only the pairs of the same trajectory"});
  visit(r.positive_in_denominator, {"positive_in_denominator", "false leaves negatives only"});
  visit(r.extra_negative, {"extra_negative", "one more negative from each state's trajectory"});
  visit(r.scale_extra_negative, {"scale_extra_negative", "give those scores the matrix's norm"});
  visit(r.loss_scale, {"loss_scale", "multiplies the contrastive loss"});
  visit(r.ranking, {"ranking", "weight of a loss that orders states by distance to the end"});
  visit(r.siblings, {"siblings", "weight of a loss that puts the move taken ahead of the others"});
  visit(r.most_siblings, {"most_siblings", "other moves tried for each state", 1, 65536});
  visit(r.goal_temperature, {"goal_temperature", "for those two losses; 0 takes temperature"});
  visit(r.bins, {"bins", "supervised: distance classes; 0 fits the longest trajectory", 0, 8192});
  visit(r.target_every, {"target_every", "deepcubea: steps between target updates", 1});

  visit(r.optimizer, {"optimizer", "soap takes fewer, dearer steps"});
  visit(r.soap_side, {"soap_side", "soap leaves a matrix's longer sides to Adam", 0, 8192});
  visit(r.learning_rate, {"learning_rate", "at its highest", 1e-12, 1e6});
  visit(r.warmup, {"warmup", "steps over which the rate rises from 0"});
  visit(r.schedule, {"schedule", "linear lowers the rate to 0 by the end"});
  visit(r.weight_decay, {"weight_decay", "decoupled, on matrices only", 0, 100});
  visit(r.bf16, {"bf16", "multiply in bfloat16; auto does where that is faster"});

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

  visit(r.search, {"search", "stored in the model as the default --search"});
  visit(r.budget, {"budget", "likewise --budget", 1, 4e9});
  visit(r.top_k, {"top_k", "likewise --top-k", 0, 65536});
  visit(r.weight, {"weight", "likewise --weight", 0, 1e6});
  visit(r.search_width, {"search_width", "likewise --width", 0, 1 << 24});
  visit(r.shorten, {"shorten", "likewise --shorten; -1 leaves it to the search", -1});

  const auto later = [&](auto& value, Setting setting) {
    setting.later = true;
    visit(value, setting);
  };
  later(r.given_share,
        {"given_share", "share of trajectories that are given plans, if any are", 0, 1});
  later(r.spacing,
        {"spacing", "weight of a loss that makes the distance to the end the cost left"});
  later(r.teacher, {"teacher", "self learns from the plans that its own searches find"});
  later(r.search_share,
        {"search_share", "self: share of the time that goes to search", 0.01, 0.99});
  later(r.round_steps, {"round_steps", "self: steps between rounds of search, if steps is set", 1});
  later(r.round_nodes, {"round_nodes", "self: nodes in each of those rounds", 1, 4e9});
  later(r.practice_budget,
        {"practice_budget", "self: nodes for an easier instance, or a first try", 2});
  later(r.instance_share,
        {"instance_share", "self: share of the search that goes to your instances", 0, 1});
  later(r.generated, {"generated", "self: weight of the domain's own problems among the easier"});
  later(r.detours, {"detours", "self: dead ends kept from each search", 0, 65536});
  later(r.corrects, {"corrects", "learn what to add to the domain's plain heuristic"});
  later(r.timing,
        {"timing", "weight of a loss that makes the first output the share of time gone"});
  later(r.noise_from_data,
        {"noise_from_data", "fit noise to the gaps between episodes, and vary it"});
  later(r.discount_from_data, {"discount_from_data", "fit discount to the episodes' length"});
  later(r.graph, {"graph", "for a GPU: replay each step as a graph, and do not wait for it"});
}

template <class Value>
constexpr bool kIsNumber = std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool>;

template <class Value>
Value parse_value(const Setting& setting, std::string_view text) {
  if constexpr (Choice<Value>) {
    return parse_choice<Value>(setting.name, text);
  } else if constexpr (std::is_same_v<Value, bool>) {
    return find_choice(setting.name, text, name_list("false", "true")) == 1;
  } else if constexpr (kIsNumber<Value>) {
    const auto real = parse_number<double>(text);
    if (!real || (std::is_integral_v<Value> && *real != std::floor(*real))) {
      fail("{} must be a {}number, not '{}'", setting.name,
           std::is_integral_v<Value> ? "whole " : "", text);
    }
    check_range(setting.name, *real, setting.low, setting.high);
    return parse_number<Value>(text).value_or(static_cast<Value>(*real));
  } else {
    // Anything else might not read back from config.toml.
    const bool plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
    if (!plain || std::ranges::count(text, '.') > 100)
      fail("{} must be printable ASCII, with at most 100 dots", setting.name);
    return Value(text);
  }
}

template <class Value>
std::string format_value(const Value& value) {
  if constexpr (Choice<Value>) {
    return fmt::format("{:?}", name_of(value));
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return fmt::to_string(value);
  } else {
    return fmt::format("{:?}", value);
  }
}

void assign(Recipe& recipe, std::string_view key, std::string_view text) {
  std::vector<std::string_view> names;
  for_each_setting(recipe, [&]<class Value>(Value& value, const Setting& setting) {
    names.push_back(setting.name);
    if (setting.name == key) value = parse_value<Value>(setting, text);
  });
  find_choice("setting", key, names);
  if (key == "noise") recipe.noise_from_data = false;
  if (key == "discount") recipe.discount_from_data = false;
}

void apply_table(Recipe& recipe, const toml::table& table, std::string_view source) {
  for (const auto& entry : table) {
    const std::string_view key = entry.first.str();
    const toml::node& node = entry.second;
    within(fmt::format("{}:{}", source, entry.first.source().begin.line), [&] {
      if (node.is_table()) {
        parse_choice<Learner>("learner", key);
      } else if (key != "version") {
        assign(recipe, key, text_of(node));
      } else if (whole_number(node) != kRecipeVersion) {
        fail("this crtr reads recipes of version {}, not {}", kRecipeVersion, text_of(node));
      }
    });
  }
}

/// Applies a file to `recipe`, and then the file's table for the learner.
Recipe overridden(Recipe recipe, const toml::table& table, std::string_view source,
                  std::optional<Learner> learner) {
  apply_table(recipe, table, source);
  const Learner chosen = learner.value_or(recipe.learner);
  if (const auto* own = table[name_of(chosen)].as_table()) apply_table(recipe, *own, source);
  recipe.learner = chosen;
  return recipe;
}

}  // namespace

Recipe Recipe::parse(std::string_view toml, std::string_view source,
                     std::optional<Learner> learner) {
  return overridden({}, parse_toml(toml, source), source, learner);
}

Recipe Recipe::load(std::string_view domain, std::string_view name,
                    std::optional<Learner> learner) {
  // Teaching itself works alike on all rules, so a domain needs no recipe of its own for it.
  if ((name == "self" || name == "terms") &&
      !embedded_files().contains(fmt::format("recipes/{}/{}.toml", domain, name)))
    domain = "custom";
  const auto [source, text] =
      read_built_in_or_file("recipe", fmt::format("recipes/{}/", domain), name);
  toml::table table = parse_toml(text, source);
  const toml::node* extends = table.get("extends");
  if (extends == nullptr) return overridden({}, table, source, learner);
  const std::string base = text_of(*extends);
  const std::string place = fmt::format("{}:{}", source, extends->source().begin.line);
  table.erase("extends");
  // The base has tables for learners too, so the choice has to be made before it is read.
  if (!learner && table.contains("learner"))
    learner = overridden({}, table, source, learner).learner;
  const Recipe inherited = within(place, [&] {
    find_choice("recipe to extend", base,
                name_list("fast", "best", "small", "paper", "self", "terms", "progress", "compact",
                          "authors"));
    return load(domain, base, learner);
  });
  return overridden(inherited, table, source, learner);
}

void Recipe::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) fail("expected key=value, not '{}'", assignment);
  assign(*this, trim(assignment.substr(0, equals)), trim(assignment.substr(equals + 1), " \"'"));
}

void Recipe::check() const {
  for_each_setting(*this, []<class Value>(const Value& value, const Setting& setting) {
    if constexpr (kIsNumber<Value>) check_range(setting.name, value, setting.low, setting.high);
  });
  if (learner == Learner::crtr && batch % repetition != 0) {
    fail("batch ({}) must be a multiple of repetition ({})", batch, repetition);
  }
  if (symmetric && (!kind_of(encoder).can_be_symmetric() || width % 8 != 0 || outputs % 8 != 0)) {
    fail("symmetric needs the window encoder, and a width and outputs that are multiples of 8");
  }
  if (negatives == Negatives::context && pairs_per_trajectory() < 2) {
    fail("negatives = context needs the crtr learner and a repetition of at least 2");
  }
}

std::string Recipe::to_toml() const {
  std::string toml = fmt::format("version = {}\n", kRecipeVersion);
  for_each_setting(*this, [&](const auto& value, const Setting& setting) {
    toml += fmt::format("{} = {}\n", setting.name, format_value(value));
  });
  return toml;
}

std::string Recipe::lasting_toml() const {
  std::string toml = to_toml();
  const Recipe defaults;
  for_each_setting(defaults, [&](const auto& value, const Setting& setting) {
    const std::string line = fmt::format("\n{} = {}\n", setting.name, format_value(value));
    if (const std::size_t place = toml.find(line); setting.later && place != std::string::npos)
      toml.replace(place, line.size(), "\n");
  });
  return toml;
}

std::string Recipe::help() {
  const Recipe defaults;
  std::string text;
  for_each_setting(defaults, [&]<class Value>(const Value& value, const Setting& setting) {
    text += fmt::format("{:<24} {:<11} {}", setting.name, format_value(value), setting.help);
    if constexpr (Choice<Value>) text += fmt::format(" ({})", fmt::join(names_of(value), ", "));
    text += '\n';
  });
  return text;
}

}  // namespace crtr

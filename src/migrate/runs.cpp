#include "migrate/runs.h"

#include <bit>

#include "pddl/pddl.h"
#include "text/strings.h"
#include "train/teaching/knowledge.h"

namespace crtr::migrate {
namespace {

constexpr std::string_view kAlwaysInName =
    "learner seed minutes steps domain_parameters pool fresh append_goal holdout noise encoder "
    "width depth outputs one_hot gated pair_width radius pooled_depth symmetric batch "
    "repetition discount min_gap gap_rule goal_share distance normalize temperature direction "
    "negatives positive_in_denominator extra_negative scale_extra_negative loss_scale ranking "
    "siblings most_siblings goal_temperature bins target_every optimizer soap_side "
    "learning_rate warmup schedule weight_decay bf16 validation_parameters validation_count "
    "validation_budget validate_every checkpoint_seconds int8_check fp16 search budget top_k "
    "weight search_width shorten ";
constexpr std::string_view kInNameUnlessDefault =
    "given_share spacing teacher search_share round_steps round_nodes practice_budget "
    "instance_share generated detours corrects timing noise_from_data discount_from_data graph ";

std::string line_of(std::string_view setting, const std::string& toml) {
  const std::size_t start = toml.find(fmt::format("\n{} = ", setting)) + 1;
  return toml.substr(start, toml.find('\n', start) + 1 - start);
}

}  // namespace

std::optional<std::string> implied_by(std::string_view key, const Recipe& recipe) {
  if (key == "search") return fmt::format("descends={}", recipe.search == Algorithm::lazy);
  if (key == "timing") return fmt::format("drop_failures={}", recipe.timing > 0);
  return std::nullopt;
}

std::string text_for_folder_name(const Recipe& recipe) {
  const std::string own = recipe.to_toml();
  const std::string defaults = Recipe{}.to_toml();
  std::string text = "version = 1\n";
  for (const std::string_view setting : split(kAlwaysInName, " ")) text += line_of(setting, own);
  for (const std::string_view setting : split(kInNameUnlessDefault, " ")) {
    if (line_of(setting, own) != line_of(setting, defaults)) text += line_of(setting, own);
  }
  return text;
}

std::string practice_of_version_1(std::string_view bytes) {
  Knowledge known;
  const auto take = [&](auto&... fields) { (unpack(bytes, fields), ...); };
  std::uint64_t examples = 0;
  take(known.rounds, known.waves, known.last_round_step, known.last_round_nodes,
       known.instance_nodes, known.practice_nodes, known.cost_unit, known.examples_made,
       known.records, known.courses, examples);
  while (known.examples.size() < examples) {
    Example& example = known.examples.emplace_back();
    take(example.demonstration, example.rivals);
  }
  // It has whole numbers where costs now stand.
  const auto widen = [](Cost& cost) {
    cost = static_cast<Cost>(std::bit_cast<std::int64_t>(cost));
  };
  for (InstanceRecord& record : known.records) widen(record.cost);
  for (Example& example : known.examples) {
    for (Rival& rival : example.rivals) widen(rival.extra_cost);
  }
  return packed(known);
}

std::shared_ptr<const Domain> encoding_of_version_1(const Domain& domain) {
  if (domain.name() != pddl::kName) return nullptr;
  return domain.encoding_as(Layout::terms(pddl::kTermCategoriesWithoutNumbers));
}

}  // namespace crtr::migrate

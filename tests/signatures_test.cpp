// Each search's plans and counts, and checksums of each learner's first batches. They show when
// either has changed, and a commit that means to change one renews its record and says why.
#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "crtr/search.h"
#include "crtr/train.h"
#include "helpers.h"
#include "io/bytes.h"
#include "io/checksum.h"
#include "signatures/heuristics.h"
#include "train/batch_loader.h"

namespace crtr {
namespace {

using Json = nlohmann::json;

const std::string kRecords = CRTR_SOURCE "/tests/signatures/";

Json record(const std::string& name) { return Json::parse(std::ifstream(kRecords + name)); }

std::shared_ptr<const Domain> recorded_domain(std::string spec) {
  if (spec.starts_with("perm:")) spec.insert(5, kRecords);
  return make_domain(spec);
}

Json search_again(const Domain& domain, const Problem& problem, const Json& given,
                  bool rates_moves) {
  const SearchSettings settings{
      .algorithm = parse_choice<Algorithm>("search", given.at("search").get<std::string>()),
      .budget = given.at("budget"),
      .top_k = given.at("top_k"),
      .weight = given.at("weight"),
      .width = given.at("width"),
      .greedy_rule = parse_choice<GreedyRule>("rule", given.at("greedy_rule").get<std::string>()),
      .seconds = given.at("seconds"),
      .memory_mb = given.at("memory"),
      .shorten = given.at("shorten")};
  const auto heuristic = [&] {
    return std::make_unique<signatures::CellsAstray>(domain, rates_moves);
  };
  const Result result = solve(domain, {&problem, 1}, heuristic, settings, 1)[0];
  return {{"status", name_of(result.status)},
          {"plan", domain.format_plan(problem, result.plan)},
          {"nodes", result.nodes},
          {"expanded", result.expanded},
          {"evaluated", result.evaluated}};
}

TEST(Signatures, SearchesFindTheSamePlansWithTheSameCounts) {
  const Json all = record("searches.json");
  ASSERT_FALSE(all.at("searches").empty());
  for (const Json& search : all.at("searches")) {
    const Json& instance = all.at("instances").at(search.at("instance").get<std::string>());
    const auto domain = recorded_domain(instance.at("domain"));
    EXPECT_EQ(search_again(*domain, problem_of(*domain, instance.at("text").get<std::string>()),
                           all.at("settings").at(search.at("settings").get<std::string>()),
                           search.at("rates") == "moves"),
              search.at("result"))
        << search;
  }
}

Json draw_again(const std::string& spec, bool with_rules, const Recipe& recipe) {
  const auto domain = recorded_domain(spec);
  const auto source = with_rules ? generated_episodes(*domain, recipe)
                                 : stored_episodes(Dataset(generate_trajectories(*domain, 20, 0)));
  BatchLoader sampler(*source, recipe, untrained_model(*domain, recipe));
  std::map<std::string, std::uint32_t> sums;
  const auto add = [&]<class Item>(const char* name, const std::vector<Item>& items) {
    sums[name] = crc32c(bytes_of<Item>(items), sums[name]);
  };
  for (int step = 0; step < 3; ++step) {
    Batch batch = sampler.sample(step);
    add("cells", batch.inputs.cells);
    add("children", batch.children.cells);
    for (const double known : batch.reals["known"])
      batch.numbers["known"].push_back(static_cast<std::int64_t>(known));
    for (const char* labels : {"steps", "gaps", "known", "moves"})
      add("labels", batch.numbers[labels]);
    add("parents", batch.numbers["parents"]);
    add("siblings", batch.numbers["siblings"]);
  }
  return sums;
}

TEST(Signatures, LearnersDrawTheSameBatches) {
  const Json all = record("batches.json");
  ASSERT_FALSE(all.at("batches").empty());
  for (const Json& batches : all.at("batches")) {
    Recipe recipe;
    for (const Json& settings : {all.at("recipe"), batches.at("changes")}) {
      for (const auto& [key, value] : settings.items())
        recipe.set(fmt::format("{}={}", key, value.dump()));
    }
    EXPECT_EQ(draw_again(batches.at("domain"), batches.at("with_rules"), recipe),
              batches.at("checksums"))
        << batches;
  }
}

}  // namespace
}  // namespace crtr

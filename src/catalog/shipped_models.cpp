#include "catalog/shipped_models.h"

#include "core/fail.h"
#include "crtr/train.h"
#include "domain/parameters.h"
#include "pddl/pddl.h"
#include "puzzles/lights_algebra.h"
#include "train/design.h"

namespace crtr {
namespace {

Model without_network(std::string_view domain, const SearchSettings& search) {
  return {.domain = std::string(domain), .learner = std::string(kNoLearner), .search = search};
}

bool takes_size_of(const Model& shipped, const Domain& domain, const Problem& example) {
  return domain.padding() || domain.has_features() ||
         size_in(shipped.domain) == size_in(domain.spec_for(example));
}

/// There are too many sizes of board to ship a model for each.
Model stand_in_for(const Model& shipped, const Domain& domain, const Problem& example) {
  // Up to here A* soon finds the shortest plan: a blind one in Digit Jumper, and by Manhattan
  // distance in the N-puzzle.
  constexpr int kMostTiles = 9;
  if (domain.name() == "lightsout")
    return without_network(lights::kByAlgebra, SearchSettings::defaults_for(Algorithm::greedy));
  if (domain.name() == "npuzzle" && example.rows * example.cols > kMostTiles)
    return without_network(shipped.domain, shipped.search);
  SearchSettings search = SearchSettings::defaults_for(Algorithm::astar);
  search.weight = 1;
  search.width = 1;
  search.shorten = 0;
  return without_network(shipped.domain, search);
}

}  // namespace

std::optional<Model> find_model(std::string_view domain, const std::string& name, bool usual_goal) {
  if (name == "random") return std::nullopt;
  if (domain == pddl::kName && (name.empty() || name == kNoLearner))
    return without_network(domain, SearchSettings::defaults_for(Algorithm::lazy));
  if (name == kNoLearner) {
    const std::optional<Model> shipped = find_model(domain, "", usual_goal);
    return shipped ? without_network(shipped->domain, shipped->search)
                   : without_network(domain, SearchSettings::defaults_for(Algorithm::astar));
  }
  if (!name.empty()) return open_model(name);
  auto shipped = usual_goal ? shipped_model_path(fmt::format("{}-pushes", domain)) : std::nullopt;
  if (!shipped) shipped = shipped_model_path(domain);
  return shipped ? std::optional(load_model(*shipped)) : std::nullopt;
}

Model choose_model(const Domain& domain, const Problem& example, const std::string& name,
                   std::uint64_t seed, bool usual_goal) {
  if (name.empty() && domain.is_beyond_walks()) return without_network(domain.name(), {});
  const std::string sized = fmt::format("{}-{}x{}", domain.name(), example.rows, example.cols);
  const std::string family = shipped_model_path(sized) ? sized : domain.name();
  if (std::optional<Model> found = find_model(family, name, usual_goal)) {
    if (!name.empty() || takes_size_of(*found, domain, example)) return std::move(*found);
    return stand_in_for(*found, domain, example);
  }
  if (name.empty()) {
    fail(
        "no model is shipped for {}; make one with: crtr train {} --out DIR, and then add --model "
        "DIR",
        domain.name(), domain.spec_for(example));
  }
  if (domain.has_features()) {
    Recipe recipe = Recipe::load(domain.name(), "moves");
    recipe.seed = static_cast<std::int64_t>(seed);
    return design_model(recipe, domain.layout(example), domain);
  }
  Recipe recipe = Recipe::load(domain.name(), "small", Learner::random);
  recipe.seed = static_cast<std::int64_t>(seed);
  if (const Layout input = domain.layout(example); input.of_terms)
    return design_model(recipe, input, domain);
  if (!domain.rules().empty()) return untrained_model(domain, recipe);
  // A board that can be padded fits any convolutional network, and might be too odd to generate.
  return untrained_model(*make_domain(domain.padding() ? domain.spec() : domain.spec_for(example)),
                         recipe);
}

}  // namespace crtr

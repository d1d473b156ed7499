#include "train/design.h"

#include <algorithm>

#include "core/fail.h"
#include "crtr/train.h"

namespace crtr {
namespace {

int longest_episode(EpisodeSource& episodes, std::int64_t seed) {
  constexpr int kEpisodesDrawn = 200;
  Rng rng(seed);
  std::size_t longest = 0;
  for (int drawn = 0; drawn < kEpisodesDrawn; ++drawn)
    longest = std::max(longest, episodes.draw(0, rng)->length());
  return static_cast<int>(longest);
}

/// The table grows with the fourth power of a board's side, and one recipe serves every size.
void fit_pairs(Architecture& network, const Recipe& recipe) {
  constexpr double kLargestTable = 16e6;
  constexpr int kDenseWidth = 256;
  const double inputs = static_cast<double>(network.input.size()) * network.input.categories *
                        (recipe.learner == Learner::supervised ? 2 : 1);
  if (network.input.size() > 1 && inputs * inputs / 2 * recipe.pair_width <= kLargestTable) {
    network.pair_width = recipe.pair_width;
    return;
  }
  network.encoder = Encoder::dense;
  network.width = std::max(network.width, kDenseWidth);
}

Architecture design_network(const Recipe& recipe, EpisodeSource& episodes, const Domain* domain) {
  Architecture network{.encoder = recipe.encoder,
                       .input = episodes.layout(),
                       .one_hot = recipe.one_hot,
                       .width = recipe.width,
                       .depth = recipe.depth,
                       .outputs = recipe.outputs,
                       .distance = recipe.distance,
                       .normalize = recipe.normalize,
                       .gated = recipe.gated};
  if (recipe.encoder == Encoder::pairs) fit_pairs(network, recipe);
  if (recipe.encoder == Encoder::window && domain != nullptr) {
    const std::optional<Cell> padding = domain->padding();
    network.windows = {recipe.radius, domain->anchors(), padding ? int{*padding} : -1,
                       std::min(recipe.pooled_depth, recipe.depth)};
  }
  if (recipe.learner == Learner::deepcubea) {
    network.head = Head::value;
    network.outputs = 1;
  } else if (recipe.learner == Learner::supervised) {
    network.head = Head::classifier;
    network.outputs = recipe.bins > 0 ? recipe.bins : longest_episode(episodes, recipe.seed);
  } else if (recipe.learner == Learner::policy && domain != nullptr) {
    network.head = Head::policy;
    Rng rng(recipe.seed, Stream::training);
    network.outputs = domain->move_count(domain->demonstrate(rng).problem);
  }
  if (recipe.symmetric && (network.head != Head::embedding || !network.takes_any_size())) {
    fail("symmetric needs a contrastive learner, and boards that can be padded and turned");
  }
  return network;
}

}  // namespace

Model design_model(const Recipe& recipe, EpisodeSource& episodes, const Domain* domain) {
  recipe.check();
  Model model{.domain = domain != nullptr ? domain->spec() : std::string(kNoDomain),
              .rules = domain != nullptr ? domain->rules() : "",
              .learner = std::string(name_of(recipe.learner)),
              .architecture = design_network(recipe, episodes, domain),
              .search = {.algorithm = recipe.search,
                         .budget = recipe.budget,
                         .top_k = recipe.top_k,
                         .weight = recipe.weight,
                         .width = recipe.search_width,
                         .shorten = recipe.shorten},
              .recipe = recipe.to_toml()};
  model.tensors = initial_weights(model.architecture, recipe.seed);
  return model;
}

Model untrained_model(const Domain& domain, const Recipe& recipe) {
  return design_model(recipe, *generated_episodes(domain, recipe), &domain);
}

}  // namespace crtr

#include "train/design.h"

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "crtr/train.h"
#include "encoders/table.h"
#include "model/model_file.h"
#include "train/learners/batch_sampler.h"
#include "train/slow_parities.h"

namespace crtr {
namespace {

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
  const bool reads_moves = recipe.learner == Learner::policy || recipe.learner == Learner::crtr;
  if (network.input.of_moves && (recipe.encoder != Encoder::moves || !reads_moves)) {
    fail(
        "a domain with features needs the encoder moves, and the learner crtr or policy, as in the "
        "recipe moves");
  }
  make_sampler(recipe)->shape(network, episodes);
  kind_of(recipe.encoder).fit(network, recipe, domain);
  if (network.encoder == Encoder::parities) network.parities = slow_parities(episodes);
  if (recipe.symmetric && (!network.gives_embedding() || !network.takes_any_size())) {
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
                         .shorten = recipe.shorten,
                         .retention = recipe.retention},
              .recipe = recipe.to_toml(),
              .corrects = recipe.corrects};
  if (recipe.corrects && (domain == nullptr || !model.architecture.gives_embedding()))
    fail("corrects needs a contrastive learner and a domain's rules");
  model.tensors = initial_weights(model.architecture, recipe.seed);
  return model;
}

Model design_model(const Recipe& recipe, const Layout& layout, const Domain& domain) {
  struct NoEpisodes final : EpisodeSource {
    explicit NoEpisodes(const Layout& given) : own(given) {}
    Layout layout() const override { return own; }
    std::shared_ptr<const Episode> draw(std::int64_t /*step*/, Rng& /*rng*/) override {
      fail("this learner needs episodes to shape its network");
    }
    Layout own;
  } none(layout);
  return design_model(recipe, none, &domain);
}

void start_from(const Model& earlier, Model& model) {
  earlier.check();
  if (domain_name(earlier.domain) != domain_name(model.domain) || earlier.rules != model.rules)
    fail("the model to start from is for {}",
         earlier.rules == model.rules ? earlier.domain : "other rules");
  if (!earlier.features.empty() && !model.features.empty() && earlier.features != model.features)
    fail("the model to start from reads other columns");
  Architecture theirs = earlier.architecture;
  if (theirs.takes_any_size())
    theirs.input = {model.architecture.input.rows, model.architecture.input.cols,
                    theirs.input.categories};
  if (theirs.encoder == model.architecture.encoder) model.architecture.parities = theirs.parities;
  const auto was = describe({.architecture = theirs})["architecture"].flatten();
  const auto is = describe({.architecture = model.architecture})["architecture"].flatten();
  for (const auto& [key, value] : is.items()) {
    if (was.value(key, nlohmann::ordered_json()) != value) {
      fail("the model to start from has {} = {}, and this run asks for {}", key.substr(1),
           was.value(key, nlohmann::ordered_json()).dump(), value.dump());
    }
  }
  model.tensors = earlier.tensors;
  model.train_seconds = earlier.train_seconds;
}

Model untrained_model(const Domain& domain, const Recipe& recipe) {
  return design_model(recipe, *generated_episodes(domain, recipe), &domain);
}

}  // namespace crtr

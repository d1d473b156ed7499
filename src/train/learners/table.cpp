#include "train/learners/batch_sampler.h"

namespace crtr {

using SamplerMaker = std::unique_ptr<BatchSampler>(const Recipe&);
SamplerMaker contrastive_sampler, supervised_sampler, value_sampler, policy_sampler, moves_sampler;

std::unique_ptr<BatchSampler> make_sampler(const Recipe& recipe) {
  static const std::map<Learner, SamplerMaker*> kSamplers{
      {Learner::crtr, contrastive_sampler},      {Learner::crl, contrastive_sampler},
      {Learner::supervised, supervised_sampler}, {Learner::deepcubea, value_sampler},
      {Learner::random, contrastive_sampler},    {Learner::policy, policy_sampler},
  };
  if (recipe.learner == Learner::crtr && recipe.encoder == Encoder::moves)
    return moves_sampler(recipe);
  return kSamplers.at(recipe.learner)(recipe);
}

}  // namespace crtr

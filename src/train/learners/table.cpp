#include "train/learners/batch_sampler.h"

namespace crtr {

using LessonMaker = std::unique_ptr<BatchSampler>(const Recipe&);
LessonMaker contrastive_sampler, supervised_sampler, value_sampler, policy_sampler;

std::unique_ptr<BatchSampler> make_sampler(const Recipe& recipe) {
  static const std::map<Learner, LessonMaker*> kLessons{
      {Learner::crtr, contrastive_sampler},      {Learner::crl, contrastive_sampler},
      {Learner::supervised, supervised_sampler}, {Learner::deepcubea, value_sampler},
      {Learner::random, contrastive_sampler},    {Learner::policy, policy_sampler},
  };
  return kLessons.at(recipe.learner)(recipe);
}

}  // namespace crtr

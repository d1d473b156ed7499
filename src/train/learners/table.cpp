#include "train/learners/lesson.h"

namespace crtr {

using LessonMaker = std::unique_ptr<Lesson>(const Recipe&);
LessonMaker contrastive_lesson, supervised_lesson, value_lesson, policy_lesson;

std::unique_ptr<Lesson> make_lesson(const Recipe& recipe) {
  static const std::map<Learner, LessonMaker*> kLessons{
      {Learner::crtr, contrastive_lesson},      {Learner::crl, contrastive_lesson},
      {Learner::supervised, supervised_lesson}, {Learner::deepcubea, value_lesson},
      {Learner::random, contrastive_lesson},    {Learner::policy, policy_lesson},
  };
  return kLessons.at(recipe.learner)(recipe);
}

}  // namespace crtr

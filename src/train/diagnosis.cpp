#include "train/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>

namespace crtr {
namespace {

/// Before this many steps, a loss that has not fallen says little.
constexpr std::int64_t kFewestStepsToJudge = 100;
/// The built-in recipes' rates lie well between these.
constexpr double kHighRate = 0.1;
constexpr double kLowRate = 1e-6;

bool nothing_varies(const Model& model) {
  const auto scales = model.tensors.find("input.scale");
  return scales != model.tensors.end() &&
         std::ranges::all_of(scales->second.values, [](float scale) { return scale == 0; });
}

}  // namespace

std::string diagnose(const Model& model, const Recipe& recipe, const Progress& last,
                     std::optional<double> first_loss) {
  if (recipe.learner == Learner::random) return "";
  if (model.steps == 0)
    return "nothing was learnt: the time was up before the first batch was ready; give it more, or "
           "smaller problems";
  if (nothing_varies(model))
    return "nothing was learnt: no value in the data varies; are these the right columns?";
  if (last.instances > 0 && last.solved == 0)
    return "none of the instances was solved, only easier ones made from them; give the run more "
           "time with --resume and --minutes, or add smaller instances";
  // A run that teaches itself takes on harder plans as it goes, so its loss says little.
  if (recipe.teacher == Teacher::self && recipe.learning_rate <= kHighRate) return "";
  if (!last.loss) return "";
  // Value iteration takes on deeper states as it goes, so its loss grows even when all is well.
  const double usual_growth = recipe.learner == Learner::deepcubea ? 1000 : 0.99;
  const bool stuck = first_loss && *last.loss >= usual_growth * *first_loss;
  const bool collapsed = last.spearman == 0;
  const bool wild = recipe.learning_rate > kHighRate;
  const bool useless = recipe.learning_rate >= 1 && last.spearman && *last.spearman < 0.5;
  const bool surely_stuck = stuck && (wild || model.steps >= kFewestStepsToJudge);
  if (!collapsed && !useless && !surely_stuck) return "";
  std::string cause = "the steps of a trajectory may look alike, or follow no pattern";
  if (wild || recipe.learning_rate < kLowRate)
    cause = fmt::format("a learning_rate of {} is probably too {}", recipe.learning_rate,
                        wild ? "high" : "low");
  const std::string sign =
      collapsed ? "every state gets the same distance"
      : stuck   ? fmt::format("the loss went from {:.3g} to {:.3g}", *first_loss, *last.loss)
                : "its distances do not follow time";
  return fmt::format("nothing was learnt: {}; {}", sign, cause);
}

}  // namespace crtr

#pragma once

#include <optional>

#include "progress/algebra.h"

namespace crtr::progress {

/// The stages that a task goes through, in their order. A step alone cannot show how far an arm has
/// come if it ends where it began, but the stages that it has passed can. No network has a part in
/// it.
struct Course {
  /// The directions in which the task moves, in deviations of the demonstrations from each other.
  Points axes;
  std::vector<Metric> stages;
  std::vector<float> breadths;  ///< For each stage, the logarithm of its volume.
  std::vector<float> gone;      ///< For each, the share of an episode that usually lies before it.
  float tremor = 0;             ///< Motion within this distance is none.
  float stride = 1;             ///< The usual motion through one stage.
  /// A first step that fits the first stages this much worse than another begins at that other.
  /// With 0 none does.
  float late_start = 0;
  /// Of a Way: what makes it doubtful, and what is usual. An arrow of 0 says that the task is its
  /// own reverse.
  float doubtful_shortfall = 1;
  float usual_arrow = 0;
  float doubtful_asymmetry = 0;

  /// How much worse a point fits each stage than its best, in nats.
  std::vector<float> misfits(std::span<const float> point) const;
  /// Its distance to the nearest stage, which is below 1 for nearly every step of a demonstration.
  float strangeness(std::span<const float> point) const;
  std::size_t first_stage(std::span<const float> point) const;
};

/// The cheapest paths from a first stage to every other that explain the steps so far. A path pays
/// for each stage that it passes and for the motion that it spends in one, so time alone leads
/// nowhere.
class Walk {
 public:
  /// The course must outlive it.
  Walk(const Course& course, std::size_t first_stage);

  void step(std::span<const float> point);
  /// The share of the task that lies behind the last step.
  float gone() const;
  std::size_t stage() const;
  /// Of the cheapest path, and of the cheapest that has come to the end.
  double least_cost() const;
  double cost_to_end() const;
  /// In stages.
  double moved() const { return moved_; }

 private:
  /// Drags a point along on a leash as long as the tremor, and returns how far that came.
  float drag(std::span<const float> point);

  const Course* course_;
  std::vector<double> costs_;
  std::vector<float> dragged_;
  double moved_ = 0;
};

/// How a whole episode took a course.
struct Way {
  float shortfall = 0;  ///< How much better it is explained as stopping short of the end.
  float arrow = 0;      ///< How much better it takes the course than it would if played backwards.
  float asymmetry = 0;  ///< How far it lies from itself played backwards.
  /// The first step at the farthest stage.
  std::size_t farthest_step = 0;
  std::size_t farthest_stage = 0;

  /// Each is 1 where a failure is as likely as not.
  float doubt_of_end(const Course& course) const { return shortfall / course.doubtful_shortfall; }
  float doubt_of_order(const Course& course) const;
  float doubt_of_turning(const Course& course) const;
  float doubt(const Course& course) const;
};
Way way_of(const Points& episode, const Course& course);
float asymmetry_of(const Points& episode, const Course& course);

}  // namespace crtr::progress

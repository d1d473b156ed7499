#include "progress/course.h"

#include <cmath>
#include <utility>

#include "core/watch.h"

namespace crtr::progress {
namespace {

/// In nats, like all the costs. Without a cap, one wild step would decide a path.
constexpr float kWorstMisfit = 8;
constexpr double kCostForwards = 0.1;
constexpr double kCostBackwards = 0.5;
/// Of a stage's misfit, for passing it.
constexpr double kShareForPassing = 0.5;
constexpr double kOutOfReach = 1000;

}  // namespace

std::vector<float> Course::misfits(std::span<const float> point) const {
  // Student's t, since real demonstrations have heavy tails.
  constexpr float kFreedom = 15;
  const float power = (kFreedom + static_cast<float>(axes.count())) / 2;
  std::vector<float> all(stages.size());
  for (std::size_t stage = 0; stage < all.size(); ++stage) {
    const float away = stages[stage](point);
    all[stage] = breadths[stage] + power * std::log1p(away * away / kFreedom);
  }
  const float best = std::ranges::min(all);
  for (float& misfit : all) misfit -= best;
  return all;
}

float Course::strangeness(std::span<const float> point) const {
  float least = HUGE_VALF;
  for (const Metric& stage : stages) least = std::min(least, stage(point));
  return least / (1 + std::sqrt(static_cast<float>(axes.count())));
}

std::size_t Course::first_stage(std::span<const float> point) const {
  const std::vector<float> all = misfits(point);
  const bool is_late = late_start > 0 && std::min(all[0], all[1]) > late_start;
  return is_late ? std::ranges::min_element(all) - all.begin() : 0;
}

Walk::Walk(const Course& course, std::size_t first_stage)
    : course_(&course), costs_(course.stages.size(), kOutOfReach) {
  costs_[first_stage] = 0;
}

float Walk::drag(std::span<const float> point) {
  const std::vector<float> place =
      projected({point.size(), {point.begin(), point.end()}}, course_->axes).values;
  if (dragged_.empty()) dragged_ = place;
  const float away = distance(dragged_, place);
  if (away <= course_->tremor) return 0;
  for (std::size_t i = 0; i < place.size(); ++i)
    dragged_[i] = std::lerp(place[i], dragged_[i], course_->tremor / away);
  return away - course_->tremor;
}

void Walk::step(std::span<const float> point) {
  constexpr double kMostStagesAStep = 2;
  const double motion = drag(point) / course_->stride;
  if (motion == 0) return;
  moved_ += motion;
  std::vector<float> misfits = course_->misfits(point);
  for (float& misfit : misfits) misfit = std::min(misfit, kWorstMisfit);
  const auto pass = [&](std::size_t from, std::size_t to, double cost) {
    costs_[to] = std::min(costs_[to], costs_[from] + cost + kShareForPassing * misfits[to]);
  };
  for (std::size_t stage = 1; stage < costs_.size(); ++stage) pass(stage - 1, stage, kCostForwards);
  for (std::size_t stage = costs_.size() - 1; stage > 0; --stage)
    pass(stage, stage - 1, kCostBackwards);
  for (std::size_t stage = 0; stage < costs_.size(); ++stage)
    costs_[stage] += std::min(motion, kMostStagesAStep) * misfits[stage];
}

float Walk::gone() const {
  constexpr double kSoftness = 0.3;
  const double least = least_cost();
  double sum = 0;
  double weights = 0;
  for (std::size_t stage = 0; stage < costs_.size(); ++stage) {
    const double weight = std::exp((least - costs_[stage]) / kSoftness);
    sum += weight * course_->gone[stage];
    weights += weight;
  }
  return static_cast<float>(sum / weights);
}

std::size_t Walk::stage() const { return std::ranges::min_element(costs_) - costs_.begin(); }

double Walk::least_cost() const { return std::ranges::min(costs_); }

double Walk::cost_to_end() const {
  // Recordings do not all stop at the very same stage.
  return std::ranges::min(std::span(costs_).last(1 + costs_.size() / 10));
}

float Way::doubt_of_order(const Course& course) const {
  // Shares of the usual arrow.
  constexpr float kAmple = 0.4F;
  constexpr float kDoubtful = 0.1F;
  if (course.usual_arrow == 0) return 0;
  return std::max(0.F, (kAmple - arrow / course.usual_arrow) / (kAmple - kDoubtful));
}

float Way::doubt_of_turning(const Course& course) const {
  constexpr float kAmple = 1.4F;
  if (course.doubtful_asymmetry == 0) return 0;
  return std::max(0.F, (kAmple - asymmetry / course.doubtful_asymmetry) / (kAmple - 1));
}

float Way::doubt(const Course& course) const {
  return std::hypot(doubt_of_end(course), doubt_of_order(course), doubt_of_turning(course));
}

/// The mean distance under dynamic time warping, so that the pace does not matter.
float asymmetry_of(const Points& episode, const Course& course) {
  constexpr std::size_t kSamples = 64;
  const Points places = projected(resampled(episode, kSamples), course.axes);
  std::vector<float> costs(kSamples + 1, HUGE_VALF);
  for (std::size_t there = 0; there < kSamples; ++there) {
    float diagonal = there == 0 ? 0 : HUGE_VALF;
    for (std::size_t back = 1; back <= kSamples; ++back) {
      const float apart = distance(places[there], places[kSamples - back]);
      const float least = std::min({diagonal + apart, costs[back], costs[back - 1]});
      diagonal = std::exchange(costs[back], least + apart);
    }
  }
  // A short way is nearer to its reverse, but so much of a very short one is noise that it is only
  // half excused.
  const std::vector<float> middle = mean_of(places);
  float extent = 1e-6F;
  for (std::size_t i = 0; i < kSamples; ++i) extent += distance(middle, places[i]) / kSamples;
  return costs.back() / (2 * kSamples) / std::sqrt(extent);
}

Way way_of(const Points& episode, const Course& course) {
  Way way{.asymmetry = asymmetry_of(episode, course)};
  Walk forwards(course, 0);
  Walk backwards(course, 0);
  for (std::size_t step = 0; step < episode.count(); ++step) {
    check_stop_at(step);
    forwards.step(episode[step]);
    backwards.step(episode[episode.count() - 1 - step]);
    if (forwards.stage() <= way.farthest_stage) continue;
    way.farthest_stage = forwards.stage();
    way.farthest_step = step;
  }
  way.shortfall = static_cast<float>(forwards.cost_to_end() - forwards.least_cost());
  way.arrow = static_cast<float>(backwards.cost_to_end() - forwards.cost_to_end());
  return way;
}

}  // namespace crtr::progress

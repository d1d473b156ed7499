#include "progress/course_fit.h"

#include <cmath>

#include "core/watch.h"

namespace crtr::progress {
namespace {

constexpr std::size_t kMostStages = 24;
constexpr std::size_t kSamplesAStage = 4;

using Demonstrations = std::vector<const Points*>;
/// For each sample of an episode.
using Stages = std::vector<std::size_t>;

/// For each value, its mean square in the median episode. Each episode has `each` of the `offsets`.
std::vector<float> usual_squares(const Points& offsets, std::size_t each) {
  std::vector<float> usual;
  for (std::size_t i = 0; i < offsets.width; ++i) {
    std::vector<float> squares(offsets.count() / each);
    for (std::size_t row = 0; row < offsets.count(); ++row)
      squares[row / each] += offsets[row][i] * offsets[row][i] / static_cast<float>(each);
    usual.push_back(median(squares));
  }
  return usual;
}

/// Those along which an episode moves far, for how much the episodes differ at one moment.
Points axes_of(const std::vector<Points>& samples) {
  constexpr std::size_t kMostAxes = 16;
  constexpr float kLeastRatio = 0.2F;
  constexpr float kLeastOfTheLiveliest = 0.1F;
  const std::size_t width = samples[0].width;
  Points episodes{samples[0].values.size()};
  for (const Points& own : samples) episodes.add(own.values);
  const std::vector<float> usual = mean_of(episodes);
  Points in_time{width};
  Points among_episodes{width};
  for (const Points& own : samples) {
    const std::vector<float> mean = mean_of(own);
    for (std::size_t i = 0; i < own.count(); ++i) in_time.add(offset_between(mean, own[i]));
    among_episodes.add(offset_between(usual, own.values));
  }
  // A joint that holds still in most episodes only tells them apart, and may do so wildly.
  const std::vector<float> motions = usual_squares(in_time, samples[0].count());
  const float least = kLeastOfTheLiveliest * std::min(1.F, std::ranges::max(motions));
  for (std::size_t i = 0; i < in_time.values.size(); ++i) {
    if (motions[i % width] < least) in_time.values[i] = among_episodes.values[i] = 0;
  }
  const Points telling =
      telling_directions(in_time, among_episodes, 3 * slack_for(width, samples.size()), kMostAxes);
  const std::vector<float> ratios = usual_squares(projected(in_time, telling), samples[0].count());
  Points axes{width};
  for (std::size_t axis = 0; axis < telling.count(); ++axis) {
    if (axis == 0 || ratios[axis] > kLeastRatio) axes.add(telling[axis]);
  }
  return axes;
}

void add_scaled(const Points& from, float weight, Points& to) {
  for (std::size_t i = 0; i < from.values.size(); ++i) to.values[i] += weight * from.values[i];
}

/// A stage has few samples, so its variance is mixed with its neighbours' and with everyone's.
void fit_stages(const std::vector<Points>& samples, const std::vector<Stages>& aligned,
                std::size_t count, Course& course) {
  constexpr float kLeastPooled = 0.15F;
  // More than the rounding of a centre adds, and much more if the episodes are few.
  const float least_variance = std::max(0.05F, 2 / static_cast<float>(samples.size()));
  std::vector<Points> members(count, {course.axes.width});
  course.gone.assign(count, 0);
  for (std::size_t episode = 0; episode < samples.size(); ++episode) {
    for (std::size_t i = 0; i < aligned[episode].size(); ++i) {
      members[aligned[episode][i]].add(samples[episode][i]);
      course.gone[aligned[episode][i]] += share_gone(i, aligned[episode].size());
    }
  }
  course.stages.assign(count, {});
  std::vector<Points> variances;
  for (std::size_t stage = 0; stage < count; ++stage) {
    const Points& own = members[stage];
    std::vector<float>& centre = course.stages[stage].centre = mean_of(own);
    Points offsets{own.width};
    for (std::size_t i = 0; i < own.count(); ++i) offsets.add(offset_between(centre, own[i]));
    variances.push_back(moments(projected(offsets, course.axes)));
    round_mean(centre, own.count());
    course.gone[stage] /= static_cast<float>(own.count());
  }
  const std::size_t axes = course.axes.count();
  const float pooled =
      std::max(kLeastPooled, static_cast<float>(axes) / static_cast<float>(axes + samples.size()));
  course.breadths.assign(count, 0);
  for (std::size_t stage = 0; stage < count; ++stage) {
    Points variance{axes, std::vector<float>(axes * axes)};
    for (const Points& each : variances)
      add_scaled(each, pooled / static_cast<float>(count), variance);
    for (const std::size_t near :
         {stage - (stage > 0 ? 1 : 0), stage, std::min(stage + 1, count - 1)})
      add_scaled(variances[near], (1 - pooled) / 3, variance);
    for (std::size_t i = 0; i < axes; ++i) variance.values[i * axes + i] += least_variance;
    const Points directions = whitening(variance);
    for (std::size_t i = 0; i < axes; ++i) course.breadths[stage] -= std::log(directions[i][i]);
    course.stages[stage].directions = combined(directions, course.axes);
  }
}

/// The best way to share an episode's samples among all the stages in turn.
Stages align(const Points& samples, const Course& course) {
  // Keeps the stages about equally long.
  constexpr float kPullOfTime = 30;
  const std::size_t count = course.stages.size();
  std::vector<float> costs(count, HUGE_VALF);
  costs[0] = 0;
  std::vector<bool> entered(samples.count() * count);
  for (std::size_t i = 1; i < samples.count(); ++i) {
    const std::vector<float> misfits = course.misfits(samples[i]);
    for (std::size_t stage = count; stage-- > 0;) {
      const bool enters = stage > 0 && costs[stage - 1] < costs[stage];
      const float early = share_gone(stage, count) - share_gone(i, samples.count());
      entered[i * count + stage] = enters;
      costs[stage] =
          costs[enters ? stage - 1 : stage] + misfits[stage] + kPullOfTime * early * early;
    }
  }
  Stages stages(samples.count(), count - 1);
  for (std::size_t i = samples.count() - 1; i > 0; --i)
    stages[i - 1] = stages[i] - (entered[i * count + stages[i]] ? 1 : 0);
  return stages;
}

void measure_motion(const Demonstrations& episodes, Course& course) {
  constexpr float kTremorPerLength = 0.01F;
  constexpr float kLeastStride = 1e-3F;
  const std::size_t count = course.stages.size();
  std::vector<float> lengths;
  for (const Points* episode : episodes) {
    const Points corners = projected(resampled(*episode, count), course.axes);
    float& length = lengths.emplace_back();
    for (std::size_t i = 1; i < count; ++i) length += distance(corners[i - 1], corners[i]);
  }
  course.tremor = kTremorPerLength * median(lengths);
  std::vector<float> motions;
  for (const Points* episode : episodes) {
    Walk walk(course, 0);
    for (std::size_t step = 0; step < episode->count(); ++step) walk.step((*episode)[step]);
    motions.push_back(static_cast<float>(walk.moved()));
  }
  course.stride = std::max(median(motions) / static_cast<float>(count), kLeastStride);
}

Course course_through(const Demonstrations& episodes, std::size_t stages) {
  constexpr int kAlignments = 2;
  std::vector<Points> samples;
  for (const Points* episode : episodes)
    samples.push_back(resampled(*episode, kSamplesAStage * stages));
  Stages even(kSamplesAStage * stages);
  for (std::size_t i = 0; i < even.size(); ++i) even[i] = i / kSamplesAStage;
  std::vector<Stages> aligned(samples.size(), even);
  Course course{.axes = axes_of(samples)};
  fit_stages(samples, aligned, stages, course);
  for (int round = 0; round < kAlignments; ++round) {
    check_stop();
    for (std::size_t i = 0; i < samples.size(); ++i) aligned[i] = align(samples[i], course);
    fit_stages(samples, aligned, stages, course);
  }
  measure_motion(episodes, course);
  return course;
}

/// How much better an episode's steps fit the stage of their time than the others, in nats.
float clarity_of(const Points& episode, const Course& course) {
  const std::size_t stages = course.stages.size();
  const Points samples = resampled(episode, stages);
  float sum = 0;
  for (std::size_t stage = 0; stage < stages; ++stage) {
    const std::vector<float> misfits = course.misfits(samples[stage]);
    sum += mean_of({1, misfits})[0] - misfits[stage];
  }
  return sum / static_cast<float>(stages);
}

/// An episode takes a course far better if it had a part in it, so each is judged by one that it
/// had not.
struct Unseen {
  std::vector<Way> ways;
  std::vector<float> clarities;
};

Unseen judge_unseen(const std::vector<Points>& episodes, std::size_t stages) {
  constexpr std::size_t kWayFolds = 3;
  Unseen unseen{std::vector<Way>(episodes.size())};
  for (std::size_t fold = 0; fold < std::min(kWayFolds, episodes.size()); ++fold) {
    Demonstrations others;
    for (std::size_t i = 0; i < episodes.size(); ++i) {
      if (i % kWayFolds != fold || episodes.size() == 1) others.push_back(&episodes[i]);
    }
    const Course course = course_through(others, stages);
    for (std::size_t i = fold; i < episodes.size(); i += kWayFolds) {
      unseen.ways[i] = way_of(episodes[i], course);
      unseen.clarities.push_back(clarity_of(episodes[i], course));
    }
  }
  return unseen;
}

/// One for every two steps that differ. A video's steps repeat between two looks.
std::size_t stages_for(const std::vector<Points>& episodes) {
  std::vector<float> changes(episodes.size(), 1);
  for (std::size_t i = 0; i < episodes.size(); ++i) {
    for (std::size_t step = 1; step < episodes[i].count(); ++step)
      changes[i] += std::ranges::equal(episodes[i][step], episodes[i][step - 1]) ? 0 : 1;
  }
  return std::clamp<std::size_t>(static_cast<std::size_t>(median(changes)) / 2, 2, kMostStages);
}

/// Only where ends are plainly no starts can a first step be believed to lie further on.
float late_start_of(const Course& course, const Demonstrations& episodes, const Points& starts) {
  constexpr float kPlain = 6;
  constexpr float kMargin = 1.5F;
  const auto as_a_start = [&](std::span<const float> point) {
    const std::vector<float> misfits = course.misfits(point);
    return std::min(misfits[0], misfits[1]);
  };
  float limit = kPlain;
  for (std::size_t i = 0; i < starts.count(); ++i)
    limit = std::max(limit, kMargin * as_a_start(starts[i]));
  std::vector<float> of_ends;
  for (const Points* episode : episodes)
    of_ends.push_back(as_a_start((*episode)[episode->count() - 1]));
  return quantile(of_ends, 0.1) > limit ? limit : 0;
}

}  // namespace

std::optional<Course> fit_course(const std::vector<Points>& demonstrations, std::size_t vouched,
                                 const Points& starts) {
  // In nats.
  constexpr float kLeastDoubtful = 10;
  constexpr float kMostUsualShortfall = 4;
  constexpr float kLeastClarity = 1.5F;
  constexpr float kLeastArrow = 10;
  const std::size_t stages = stages_for(demonstrations);
  const auto [ways, clarities] = judge_unseen(demonstrations, stages);
  std::vector<float> shortfalls;
  std::vector<float> arrows;
  for (const Way& way : ways) {
    shortfalls.push_back(way.shortfall);
    arrows.push_back(way.arrow);
  }
  // Through stages that are all alike, a walk would creep on as a clock does.
  if (median(clarities) < kLeastClarity || median(shortfalls) > kMostUsualShortfall)
    return std::nullopt;
  const Course limits{
      .doubtful_shortfall = std::max(kLeastDoubtful, 3 * quantile(shortfalls, 0.75)),
      .usual_arrow = quantile(arrows, 0.25) < kLeastArrow ? 0 : median(arrows)};
  Demonstrations usual;
  // Among few, one may differ from all the others by chance.
  const bool are_few = ways.size() < 16;
  for (std::size_t i = 0; i < ways.size(); ++i) {
    const float doubt = are_few ? ways[i].doubt_of_order(limits) : ways[i].doubt(limits);
    if (i < vouched || doubt <= 1) usual.push_back(&demonstrations[i]);
  }
  if (usual.empty()) return std::nullopt;
  Course course = course_through(usual, stages);
  course.doubtful_shortfall = limits.doubtful_shortfall;
  course.usual_arrow = limits.usual_arrow;
  course.late_start = late_start_of(course, usual, starts);
  std::vector<float> asymmetries;
  for (const Points* episode : usual) asymmetries.push_back(asymmetry_of(*episode, course));
  // Where a task is its own reverse, they are mere noise.
  course.doubtful_asymmetry = (course.usual_arrow > 0 ? 0.63F : 0.3F) * quantile(asymmetries, 0.1);
  return course;
}

}  // namespace crtr::progress

#include "progress/task_survey.h"

#include <cmath>

#include "core/fail.h"
#include "core/watch.h"
#include "model/fingerprint.h"
#include "progress/course_fit.h"
#include "progress/ends.h"
#include "progress/idleness.h"
#include "progress/quality_features.h"

namespace crtr::progress {
namespace {

constexpr std::size_t kMostEnds = 1000;
constexpr std::size_t kLandmarkEpisodes = 64;
constexpr std::size_t kSampledSteps = 12'000;
constexpr std::size_t kFewestSampled = 6;
constexpr std::size_t kMostStepsOfAWay = 400;
constexpr float kTiny = 1e-6F;

/// From the last step of an episode to those of its first eighth.
Points offsets_from_ends(const Sketch& sketch, const Dataset& data) {
  Points offsets{sketch.width()};
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    const Points own = sketch.of(data, episode);
    for (std::size_t step = 0; 8 * step < own.count(); ++step)
      offsets.add(offset_between(own[own.count() - 1], own[step]));
  }
  return offsets;
}

/// At most `most`, of which up to half are taken from the first `vouched`. Returns how many those
/// are.
std::pair<Dataset, std::size_t> some_of(const Dataset& data, std::size_t vouched,
                                        std::size_t most) {
  const std::size_t others = std::min(data.count() - vouched, most - std::min(vouched, most / 2));
  const std::size_t kept = std::min(vouched, most - others);
  std::vector<std::size_t> episodes;
  episodes.reserve(kept + others);
  for (std::size_t i = 0; i < kept; ++i) episodes.push_back(spread(i, kept, vouched));
  for (std::size_t i = 0; i < others; ++i)
    episodes.push_back(vouched + spread(i, others, data.count() - vouched));
  return {data.select(episodes), kept};
}

Landmarks steps_of(const Dataset& data, const Sketch& sketch) {
  constexpr std::size_t kEach = Landmarks::kStepsEach;
  const Dataset some = thinned(data, kLandmarkEpisodes, kEach);
  Points landmarks{sketch.width()};
  for (std::size_t episode = 0; episode < some.count(); ++episode) {
    const Points own = sketch.of(some, episode);
    for (std::size_t i = 0; i < kEach; ++i) landmarks.add(own[i * own.count() / kEach]);
  }
  return Landmarks::of_steps(std::move(landmarks));
}

float median_length(const Dataset& data) {
  std::vector<float> lengths(data.count());
  for (std::size_t episode = 0; episode < data.count(); ++episode)
    lengths[episode] = static_cast<float>(data.length(episode));
  return median(lengths);
}

Linear fit_duration(const Dataset& data, const Sketch& sketch) {
  constexpr double kPenalty = 10;
  const Dataset first_steps = thinned(data, SIZE_MAX, 1);
  std::vector<float> logarithms(data.count());
  for (std::size_t episode = 0; episode < data.count(); ++episode)
    logarithms[episode] = std::log(static_cast<float>(data.length(episode)));
  return ridge(sketch.of_ends(first_steps), logarithms, kPenalty);
}

/// Stretches progress so that the demonstrations reach 1, though smoothing holds them back.
void stretch(Reference& reference, std::vector<Trace>& traces) {
  constexpr float kLeastReached = 0.6F;
  std::vector<float> lasts;
  for (Trace& trace : traces) {
    trace.follow(reference);
    lasts.push_back(trace.means.back());
  }
  if (median(lasts) < kLeastReached) return;
  reference.reach = median(lasts);
  for (Trace& trace : traces) {
    for (float& reading : trace.readings) reading /= reference.reach;
  }
}

/// The readout cannot be believed where two parts of a task look alike, as home does at both ends.
std::vector<float> reliance_on(const std::vector<Trace>& traces) {
  constexpr float kDoubtfulError = 0.12F;
  std::vector<float> squares(Reference::kRelianceKnots);
  std::vector<float> counts(squares.size(), kTiny);
  for (const Trace& trace : traces) {
    for (std::size_t step = 0; step < trace.alone.size(); ++step) {
      const float gone = share_gone(step, trace.alone.size());
      const std::size_t knot = std::lround(gone * (Reference::kRelianceKnots - 1));
      squares[knot] += std::pow((trace.alone[step] - gone) / kDoubtfulError, 2.F);
      ++counts[knot];
    }
  }
  std::vector<float> reliance(squares.size());
  for (std::size_t knot = 0; knot < reliance.size(); ++knot)
    reliance[knot] = 1 / (1 + std::pow(squares[knot] / counts[knot], 2.F));
  return reliance;
}

/// The median distance that the episodes move in so many steps.
float usual_motion(const std::vector<Points>& episodes, std::size_t steps) {
  std::vector<float> motions;
  for (const Points& points : episodes) {
    const std::size_t apart = std::min(steps, points.count() - 1);
    for (std::size_t step = apart; step < points.count(); ++step)
      motions.push_back(distance(points[step - apart], points[step]));
  }
  // Most of a recording may be idle.
  return std::max({median(motions), quantile(motions, 0.9) / 4, kTiny});
}

/// An episode is far nearer to a fit that it had a part in, so each is judged by one that it had
/// not.
MotionModel fit_motion(std::vector<Trace>& traces, float length) {
  constexpr std::size_t kFolds = 4;
  const auto fit_without = [&](std::size_t fold) {
    std::vector<const Points*> kept;
    for (std::size_t i = 0; i < traces.size(); ++i) {
      if (i % kFolds != fold || traces.size() == 1) kept.push_back(&traces[i].points);
    }
    return MotionModel::fit(kept, length);
  };
  for (std::size_t fold = 0; fold < std::min(kFolds, traces.size()); ++fold) {
    const MotionModel others = fit_without(fold);
    for (std::size_t i = fold; i < traces.size(); i += kFolds)
      traces[i].oddness = others.oddness(traces[i].points, length);
  }
  return fit_without(kFolds);
}

void measure_quality_features(Reference& reference, const std::vector<Trace>& traces,
                              bool of_video) {
  // Scripted demonstrations hardly differ, and the network does better on these than on others.
  constexpr QualityFeatures kLeastSpreads{0.08F, 0.1F, 0.15F, 0.2F, 0.2F};
  constexpr float kDeviationsPerMedianOffset = 1.48F;
  constexpr double kShareWithinADeviation = 0.84;
  std::array<std::vector<float>, kQualityFeatureCount> seen;
  for (const Trace& trace : traces) {
    const QualityFeatures quality_features =
        quality_features_of(trace, reference, steps_in(spans_of(idleness(trace, reference))));
    for (std::size_t feature = 0; feature < kQualityFeatureCount; ++feature)
      seen.at(feature).push_back(quality_features.at(feature));
  }
  for (std::size_t feature = 0; feature < kQualityFeatureCount; ++feature) {
    reference.quality_features.at(feature) = median(seen.at(feature));
    // People's demonstrations may be of two kinds, such as with a rest at the end and without.
    const float upwards =
        quantile(seen.at(feature), kShareWithinADeviation) - reference.quality_features.at(feature);
    for (float& value : seen.at(feature))
      value = std::abs(value - reference.quality_features.at(feature));
    reference.spreads.at(feature) = std::max({kDeviationsPerMedianOffset * median(seen.at(feature)),
                                              upwards, kLeastSpreads.at(feature)});
  }
  // In a picture, these tell of a changed scene, or of the few looks, as readily as of the robot.
  for (const QualityFeature feature : {kManner, kDetour, kHoldUp})
    reference.spreads.at(feature) *= of_video ? 2 : 1;
  // The sample may have been thinned.
  reference.quality_features[kDuration] = 0;
}

}  // namespace

Dataset TaskSurvey::find_successes(const Fingerprints& labels, const Sketch& sketch,
                                   const Dataset& all) {
  std::array<std::vector<std::size_t>, 3> by_label;
  auto& [good, unlabelled, bad] = by_label;
  for (std::size_t episode = 0; episode < all.count(); ++episode) {
    const std::optional<bool> is_good = label_of(all, episode, labels);
    (!is_good ? unlabelled : *is_good ? good : bad).push_back(episode);
  }
  if (bad.size() == all.count()) fail("every episode of a task that is trained on is labelled bad");
  unlabelled.insert(unlabelled.begin(), good.begin(), good.end());
  const auto [some, vouched] = some_of(all.select(unlabelled), good.size(), kMostEnds);
  const Ends ends =
      fit_ends(sketch.of_ends(some),
               offsets_from_ends(sketch, thinned(some, kLandmarkEpisodes, Landmarks::kStepsEach)),
               vouched, sketch.of_ends(thinned(all.select(bad), kLandmarkEpisodes, SIZE_MAX)));
  exact_end_ = ends.metric;
  const Dataset ending_well =
      those_of(some, [&](std::size_t episode) { return ends.usual[episode]; });

  const auto [guides, vouched_guides] = some_of(ending_well, vouched, kLandmarkEpisodes);
  const Dataset short_guides = thinned(guides, SIZE_MAX, kMostStepsOfAWay);
  std::vector<Points> ways(guides.count());
  for (std::size_t episode = 0; episode < ways.size(); ++episode)
    ways[episode] = sketch.of(short_guides, episode);
  common_.course = fit_course(ways, vouched_guides, sketch.of_ends(thinned(all, kMostEnds, 1)));
  const Dataset successes = those_of(ending_well, [&](std::size_t episode) {
    return episode < vouched || seems_to_succeed(sketch, ending_well, episode);
  });
  return successes.count() > 0 ? successes : ending_well;
}

bool TaskSurvey::seems_to_succeed(const Sketch& sketch, const Dataset& data,
                                  std::size_t episode) const {
  check_stop();
  const Points points = sketch.of(thinned(data.select({&episode, 1}), 1, kMostStepsOfAWay), 0);
  const std::optional<Course>& course = common_.course;
  return std::hypot(exact_end_(points[points.count() - 1]) / kDoubtfulEnd,
                    course ? way_of(points, *course).doubt(*course) : 0) <= 1;
}

TaskSurvey::TaskSurvey(const Model& model, const Sketch& sketch, const Dataset& demonstrations,
                       std::size_t tasks)
    : sample_(demonstrations), of_video_(!model.reading.sight.cameras.empty()) {
  const Dataset successes = find_successes(model.fingerprints, sketch, demonstrations);
  const Landmarks steps = steps_of(successes, sketch);
  common_.landmarks = steps.pooled();
  common_.end = exact_end_;
  round_mean(common_.end.centre, successes.count());
  common_.duration = fit_duration(successes, sketch);
  common_.length = median_length(successes);
  common_.look_every = model.reading.sight.look_every;
  const std::size_t sampled =
      std::max(kFewestSampled, kSampledSteps / tasks / static_cast<std::size_t>(common_.length));
  sample_ = thinned(successes, sampled, kSampledSteps);
  std::vector<float> gaps;
  for (std::size_t episode = 0; episode < sample_.count(); ++episode) {
    const Trace& trace = traces_.emplace_back(sketch.of(sample_, episode));
    std::ranges::copy(steps.distances(trace.points), std::back_inserter(gaps));
  }
  spacing_ = median(gaps) / std::sqrt(std::max<std::size_t>(sketch.varying(), 1));
  measure_distances(steps, successes.count());
  // One demonstration cannot show how far others may lie, so it allows a deviation in each value.
  if (successes.count() == 1)
    common_.distance = std::max<float>(common_.distance, std::sqrt(sketch.varying()));
  std::vector<Points> episodes;
  std::ranges::transform(traces_, std::back_inserter(episodes), &Trace::points);
  common_.stride = usual_motion(episodes, common_.stage());
  for (Points& points : episodes) points = common_.places_of(points);
  common_.motion = usual_motion(episodes, common_.window());
  common_.motion_model = fit_motion(traces_, common_.length);
}

/// An episode is nearer to pools that it had a part in, so each is judged by some that it had not.
void TaskSurvey::measure_distances(const Landmarks& steps, std::size_t successes) {
  std::vector<Landmarks> without_fold(std::min(Landmarks::kFolds, steps.episodes()));
  for (std::size_t fold = 0; fold < without_fold.size(); ++fold)
    without_fold[fold] = steps.pooled(fold);
  std::vector<const Landmarks*> others(successes, &common_.landmarks);
  for (std::size_t i = 0; i < steps.episodes(); ++i)
    others[spread(i, steps.episodes(), successes)] = &without_fold[i % Landmarks::kFolds];
  std::vector<float> distances;
  for (std::size_t i = 0; i < traces_.size(); ++i) {
    Trace& trace = traces_[i];
    trace.distances = others[spread(i, traces_.size(), successes)]->distances(trace.points);
    distances.insert(distances.end(), trace.distances.begin(), trace.distances.end());
  }
  common_.distance = std::max(quantile(distances, 0.95), kTiny);
}

Reference TaskSurvey::reference_for(Estimator& estimator) const {
  Points embeddings{static_cast<std::size_t>(estimator.architecture().outputs)};
  std::vector<float> gone;
  for (std::size_t episode = 0; episode < sample_.count(); ++episode) {
    sample_.scan(episode,
                 [&](const Observations& steps) { embeddings.add(estimator.embed(steps)); });
    for (std::size_t step = 0; step < sample_.length(episode); ++step)
      gone.push_back(share_gone(step, sample_.length(episode)));
  }
  Reference reference = common_;
  reference.readout = ridge(embeddings, gone, 0.01 * static_cast<double>(gone.size()));
  std::vector<Trace> traces = traces_;
  std::size_t row = 0;
  for (Trace& trace : traces) {
    while (trace.alone.size() < trace.points.count())
      trace.alone.push_back(reading_of(embeddings[row++], reference));
  }
  reference.reliance = reliance_on(traces);
  stretch(reference, traces);
  measure_quality_features(reference, traces, of_video_);
  return reference;
}

}  // namespace crtr::progress

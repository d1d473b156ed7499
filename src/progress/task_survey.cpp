#include "progress/task_survey.h"

#include <cmath>

#include "core/watch.h"
#include "progress/ends.h"
#include "progress/idleness.h"
#include "progress/quality_features.h"

namespace crtr::progress {
namespace {

constexpr std::size_t kMostEnds = 1000;
constexpr std::size_t kLandmarkEpisodes = 64;
constexpr std::size_t kSampledSteps = 12'000;
constexpr std::size_t kFewestSampled = 6;
constexpr float kTiny = 1e-6F;

/// From the last step of an episode to its others.
Points offsets_from_ends(const Sketch& sketch, const Dataset& data) {
  Points offsets{sketch.width()};
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    const Points own = sketch.of(data, episode);
    const std::span<const float> last = own[own.count() - 1];
    for (std::size_t i = 0; i < own.values.size(); ++i)
      offsets.values.push_back(own.values[i] - last[i % own.width]);
  }
  return offsets;
}

/// Those that end as most do, and how that is.
std::pair<Dataset, Metric> successes_among(const Dataset& all, const Sketch& sketch) {
  const Dataset some = thinned(all, kMostEnds, SIZE_MAX);
  Ends ends =
      fit_ends(sketch.of_ends(some),
               offsets_from_ends(sketch, thinned(some, kLandmarkEpisodes, Landmarks::kStepsEach)));
  std::vector<std::size_t> usual;
  for (std::size_t episode = 0; episode < some.count(); ++episode) {
    if (ends.usual[episode]) usual.push_back(episode);
  }
  return {some.select(usual), std::move(ends.metric)};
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

/// Stretches the readout so that the demonstrations reach 1, though smoothing holds them back.
void stretch(Reference& reference, std::vector<Trace>& traces) {
  constexpr float kLeastReached = 0.6F;
  std::vector<float> lasts;
  lasts.reserve(traces.size());
  for (const Trace& trace : traces) lasts.push_back(follow(trace, reference).back());
  const float reached = median(lasts);
  if (reached < kLeastReached) return;
  for (float& weight : reference.readout.weights) weight /= reached;
  for (Trace& trace : traces) {
    for (float& reading : trace.readings) reading /= reached;
  }
}

/// The median distance that the episodes move in so many steps.
float usual_motion(const std::vector<Trace>& traces, std::size_t steps) {
  std::vector<float> motions;
  for (const Trace& trace : traces) {
    const std::size_t apart = std::min(steps, trace.points.count() - 1);
    for (std::size_t step = apart; step < trace.points.count(); ++step)
      motions.push_back(distance(trace.points[step - apart], trace.points[step]));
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

void measure_quality_features(Reference& reference, const std::vector<Trace>& traces) {
  // Scripted demonstrations hardly differ, and the network does better on these than on others.
  constexpr QualityFeatures kLeastSpreads{0.08F, 0.1F, 0.15F, 0.2F, 0.2F};
  constexpr float kDeviationsPerMedianOffset = 1.48F;
  std::array<std::vector<float>, kQualityFeatureCount> seen;
  for (const Trace& trace : traces) {
    const QualityFeatures quality_features =
        quality_features_of(trace, reference, steps_in(spans_of(idleness(trace, reference))));
    for (std::size_t feature = 0; feature < kQualityFeatureCount; ++feature)
      seen.at(feature).push_back(quality_features.at(feature));
  }
  for (std::size_t feature = 0; feature < kQualityFeatureCount; ++feature) {
    reference.quality_features.at(feature) = median(seen.at(feature));
    for (float& value : seen.at(feature))
      value = std::abs(value - reference.quality_features.at(feature));
    reference.spreads.at(feature) =
        std::max(kDeviationsPerMedianOffset * median(seen.at(feature)), kLeastSpreads.at(feature));
  }
  // The sample may have been thinned.
  reference.quality_features[kDuration] = 0;
}

}  // namespace

TaskSurvey::TaskSurvey(const Sketch& sketch, const Dataset& demonstrations, std::size_t tasks)
    : sample_(demonstrations) {
  auto [successes, end] = successes_among(demonstrations, sketch);
  exact_end_ = end;
  round_mean(end.centre, successes.count());
  const Landmarks steps = steps_of(successes, sketch);
  common_ = {.landmarks = steps.pooled(),
             .end = std::move(end),
             .duration = fit_duration(successes, sketch),
             .length = median_length(successes)};
  const std::size_t episodes =
      std::max(kFewestSampled, kSampledSteps / tasks / static_cast<std::size_t>(common_.length));
  sample_ = thinned(successes, episodes, kSampledSteps);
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
  common_.motion = usual_motion(traces_, common_.window());
  common_.motion_model = fit_motion(traces_, common_.length);
  common_.stride = usual_motion(traces_, common_.stage());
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
    while (trace.readings.size() < trace.points.count())
      trace.readings.push_back(reference.readout(embeddings[row++]));
  }
  stretch(reference, traces);
  measure_quality_features(reference, traces);
  return reference;
}

}  // namespace crtr::progress

#include "progress/trace.h"

#include "core/watch.h"

namespace crtr::progress {

Follower Trace::follow(const Reference& reference) {
  Follower follower(reference, points[0], distances[0]);
  readings.clear();
  means.clear();
  for (std::size_t step = 0; step < alone.size(); ++step) {
    check_stop_at(step);
    const auto [reading, mean] = follower.step(points[step], alone[step], distances[step]);
    readings.push_back(reading);
    means.push_back(mean);
  }
  return follower;
}

Trace trace_of(Estimator& estimator, const Sketch& sketch, const Reference& reference,
               const Dataset& data, std::size_t episode) {
  const std::size_t size = estimator.architecture().outputs;
  Trace trace;
  data.scan(episode, [&](const Observations& steps) {
    const std::span<const float> embeddings = estimator.embed(steps);
    for (std::size_t first = 0; first < embeddings.size(); first += size)
      trace.alone.push_back(reading_of(embeddings.subspan(first, size), reference));
    sketch.add(steps, trace.points);
  });
  trace.distances = reference.landmarks.distances(trace.points);
  trace.oddness = reference.motion_model.oddness(trace.points, reference.length);
  return trace;
}

}  // namespace crtr::progress

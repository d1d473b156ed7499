#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crtr/dataset.h"
#include "crtr/model.h"

namespace crtr {

/// How one episode went.
struct EpisodeProgress {
  /// Steps from `first` to `last`, both included.
  struct Span {
    std::size_t first = 0;
    std::size_t last = 0;
  };

  // For each step, from that step and those before it alone.
  std::vector<float> progress;  ///< From 0 to 1.
  std::vector<float> steps_left;
  /// The distance to the demonstrations. Nineteen in twenty of their own steps stay below 1.
  std::vector<float> unlike;

  /// For each step, from 0 to 1. It looks a little ahead, and the spans are where it passes a half.
  std::vector<float> idle;
  std::vector<Span> idle_spans;
  float success = 0;  ///< From 0 to 1: how much it goes and ends as the demonstrations do.
  float quality = 0;  ///< From 0 to 1: success, less for being slow, jerky or roundabout.
  std::vector<std::string> doubts;  ///< What is wrong with it, the worst first.
  /// The step that the worst doubt with a moment rests on, and the joint or the part of a picture.
  std::optional<std::size_t> moment;
  std::string feature;
};

/// Measures progress with a model that was trained on real-valued trajectories. Copies share the
/// model; use one copy per thread.
class ProgressMeter {
 public:
  /// Throws Error if the model keeps no reference to its demonstrations.
  explicit ProgressMeter(const Model& model);
  /// Judges every episode as one of `task`, whatever its data says. Throws Error if the model has
  /// several tasks, and this is not among them.
  ProgressMeter(const Model& model, const std::string& task);
  ProgressMeter(const ProgressMeter& other);
  ProgressMeter& operator=(const ProgressMeter&) = delete;
  ~ProgressMeter();

  /// `data` must be read as the model's was, which `open_data` sees to. An episode is compared with
  /// the demonstrations of its own task. Throws Error if the model saw none of those.
  EpisodeProgress measure(const Dataset& data, std::size_t episode);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Scores a rollout while it runs, in constant time a step, as a ProgressMeter would afterwards.
class ProgressMonitor {
 public:
  struct Step {
    float progress = 0;
    float steps_left = 0;
    float unlike = 0;
  };

  /// A model of several tasks needs the `task`. Throws Error as a ProgressMeter does.
  explicit ProgressMonitor(const Model& model, const std::string& task = "");
  ProgressMonitor(const ProgressMonitor&) = delete;
  ProgressMonitor& operator=(const ProgressMonitor&) = delete;
  ~ProgressMonitor();

  /// Takes the next step's features, as a data set for the model has them.
  Step step(std::span<const float> features);
  /// The next step is the first of another rollout.
  void reset();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace crtr

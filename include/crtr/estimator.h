#pragma once

#include <memory>
#include <span>
#include <vector>

#include "crtr/dataset.h"
#include "crtr/domain.h"
#include "crtr/heuristic.h"
#include "crtr/model.h"

namespace crtr {

/// Runs a model on the SIMD engine, or on another device through LibTorch. Copies share the
/// weights; use one copy per thread.
class Estimator {
 public:
  /// int8 needs the engine. `gpu` counts round the machine's GPUs.
  explicit Estimator(const Model& model, Precision precision = Precision::fp32,
                     Device device = Device::cpu, int gpu = 0);
  Estimator(const Estimator& other);
  Estimator& operator=(const Estimator&) = delete;
  ~Estimator();

  const Architecture& architecture() const;
  /// Fewer observations than this in a call leave the processor waiting.
  std::size_t efficient_batch() const;

  /// The network's outputs, a row per observation, valid until the next call. A classifier reads
  /// observations in pairs: a state, then its goal.
  std::span<const float> embed(const Observations& observations);

  /// For a model of moves: minus the logarithm of each row's probability among its state's rows,
  /// and the row's distance if it has learnt one.
  void rate_rows(const Observations& rows, std::span<float> surprises, std::span<float> distances);

  Goal take_goal(const Observations& observations, std::size_t row);

  /// The distance from each observation to the goal at the same index.
  void measure(const Observations& observations, std::span<const Goal* const> goals,
               std::span<float> distances);

  /// The distance from each step of an episode to its last, less that step's to itself, a piece at
  /// a time.
  void distances_to_end(
      const Dataset& data, std::size_t episode,
      const std::function<void(const Observations&, std::span<const float>)>& visit);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Heuristics that rate the states of `domain` with `model`. Throws Error if the model is for
/// another domain. The domain must outlive them.
HeuristicFactory model_heuristic(const Domain& domain, const Model& model, Precision precision,
                                 Device device = Device::cpu, int gpu = 0);

/// The instruction set that the engine chose on this machine, such as "AVX2".
const char* instruction_set();

}  // namespace crtr

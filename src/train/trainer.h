#pragma once

#include <memory>

#include "core/plugin.h"
#include "crtr/train.h"
#include "train/batch.h"

namespace crtr {

struct StepResult {
  double loss = 0;
  double accuracy = 0;
};

/// The network, objective and optimiser: all that needs LibTorch.
class Trainer {
 public:
  virtual ~Trainer() = default;

  /// After it throws Stopped, the state is that from before the step, and no other may follow.
  virtual void step(const Batch& batch, std::int64_t step, double learning_rate) = 0;
  /// Those of the steps since the last call. It waits for the device to finish them.
  virtual std::vector<StepResult> take_results() = 0;
  /// The tensors of a Model.
  virtual Tensors weights() const = 0;
  /// The weights, and whatever else is needed to continue exactly.
  virtual Tensors state() const = 0;
};

struct TrainerSetup {
  const Architecture& architecture;
  const Recipe& recipe;
  const Tensors& state;  ///< Initial weights, or a Trainer's `state`.
  int threads;
  Device device;
  const Peers& peers = Peers::alone();  ///< Each steps on its own share of a batch.
};

}  // namespace crtr

/// The back end's entry point. The caller owns the result.
extern "C" crtr::Trainer* crtr_new_trainer(const crtr::TrainerSetup& setup);

namespace crtr {

inline std::unique_ptr<Trainer> make_trainer(const TrainerSetup& setup) {
  const auto make =
      reinterpret_cast<decltype(&crtr_new_trainer)>(kTorchPlugin.function("crtr_new_trainer"));
  return std::unique_ptr<Trainer>(make(setup));
}

}  // namespace crtr

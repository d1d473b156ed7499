#pragma once

#include "crtr/model.h"
#include "engine/packer.h"

namespace crtr::engine {

/// Points into `packer`'s memory.
MoveInputs pack_move_inputs(const Architecture& network, const Tensors& tensors, Packer& packer,
                            const std::string& prefix = "");

/// The packed weights of a model with the moves encoder, which threads share.
class MoveNetwork {
 public:
  struct Scratch {
    Buffer<float> shown, first, second;
    std::vector<Siblings> choices;
  };

  explicit MoveNetwork(const Model& model);

  void rate(const Observations& rows, std::span<float> surprises, std::span<float> distances,
            Scratch& scratch) const;

 private:
  const Kernels& kernels_ = best_kernels();
  Packer packer_{kernels_};
  std::vector<PackedMatrix> hidden_;
  MoveLayers layers_;
};

}  // namespace crtr::engine

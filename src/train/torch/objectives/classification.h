#pragma once

#include "train/torch/objectives/objective.h"

namespace crtr::torch_backend {

/// Cross-entropy over distance classes or moves.
inline Loss classification_loss(const at::Tensor& logits, const at::Tensor& labels) {
  return {logits.log_softmax(1).gather(1, labels.unsqueeze(1)).mean().neg(),
          share_true(logits.detach().argmax(1).eq(labels))};
}

/// Its labels are the batch's numbers of one name.
class Classification final : public Objective {
 public:
  explicit Classification(std::string labels) : labels_(std::move(labels)) {}

  Loss loss(const Network& network, const Feed& batch) override {
    return classification_loss(network.forward(batch.inputs, true), batch[labels_]);
  }

 private:
  std::string labels_;
};

}  // namespace crtr::torch_backend

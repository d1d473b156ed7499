#pragma once

#include "train/torch/objectives/objective.h"

namespace crtr::torch_backend {

/// The network's outputs for a batch, by the names of its parts.
struct Embeddings {
  at::Tensor all;
  ByName<Rows> parts;

  at::Tensor operator[](const std::string& part) const {
    const auto [first, count] = parts.at(part);
    return all.narrow(0, static_cast<std::int64_t>(first), static_cast<std::int64_t>(count));
  }
};

/// One of `count` equal runs of a batch's pairs.
struct Portion {
  int index = 0;
  int count = 1;
};

/// InfoNCE. Accuracy is the share of states that rate their own future highest. A portion's pairs
/// meet the whole batch's negatives, and the mean over all portions is the batch's loss.
Loss contrastive_loss(const Embeddings& embeddings, const Recipe& recipe, Portion portion = {});

/// A pairwise ranking loss: of two states of a trajectory, the later is nearer its end. `times`
/// has each pair's two steps in turn, and `baselines`, if given, what to add to their distances.
at::Tensor ranking_loss(const Embeddings& embeddings, const at::Tensor& times, const Recipe& recipe,
                        const at::Tensor& baselines = {});

/// A softmax loss: each state and future is nearer to its trajectory's end than its siblings, the
/// states that the move into it could have reached instead. A sibling's `extra_costs` count as
/// distance, as they do in A*.
at::Tensor sibling_loss(const Embeddings& embeddings, const at::Tensor& siblings,
                        const at::Tensor& extra_costs, const Recipe& recipe);

/// Regresses the distance from each state and future to its trajectory's end on the cost `left`.
/// Order alone does not tell A* how much of a detour is worth how much of a saving.
at::Tensor spacing_loss(const Embeddings& embeddings, const at::Tensor& left, const Recipe& recipe);

/// Regresses the first output of each state and future on the share of its trajectory that is
/// `gone`. Distances alone do not say which way time runs.
at::Tensor timing_loss(const Embeddings& embeddings, const at::Tensor& gone, const Recipe& recipe);

}  // namespace crtr::torch_backend

#pragma once

#include <ATen/core/Tensor.h>

#include "crtr/recipe.h"

namespace crtr::torch_backend {

struct Loss {
  at::Tensor value;
  at::Tensor accuracy;
};

/// One of `count` equal runs of a batch's pairs.
struct Portion {
  int index = 0;
  int count = 1;
};

/// InfoNCE. `embeddings` holds a batch of states, their futures, and any extra negatives. Accuracy
/// is the share of states that rate their own future highest. A portion's pairs meet the whole
/// batch's negatives, and the mean over all portions is the batch's loss.
Loss contrastive_loss(const at::Tensor& embeddings, const Recipe& recipe, Portion portion = {});

/// Asks that, of any two states from one trajectory, the later be nearer to its end. The last rows
/// of `embeddings` are each trajectory's end, and `times` has each pair's two steps in turn.
at::Tensor ranking_loss(const at::Tensor& embeddings, const at::Tensor& times,
                        const Recipe& recipe);

/// Asks that each state and future be nearer to its trajectory's end than its siblings are: the
/// states that the move into it could have reached instead. `siblings` is a Batch's.
at::Tensor sibling_loss(const at::Tensor& embeddings, const at::Tensor& siblings,
                        const Recipe& recipe);

/// Cross-entropy over distance classes or moves.
Loss classification_loss(const at::Tensor& logits, const at::Tensor& labels);

/// Squared error against `known` where that is not negative, and elsewhere against one move plus
/// the lowest value among the state's children. Accuracy is the share within half a move.
Loss value_loss(const at::Tensor& values, const at::Tensor& known, const at::Tensor& child_values,
                const at::Tensor& parents);

}  // namespace crtr::torch_backend

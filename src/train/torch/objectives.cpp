#include "train/torch/objectives.h"

#include <ATen/ops/addmm.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/cdist.h>
#include <ATen/ops/softplus.h>
#include <ATen/ops/stack.h>

#include <limits>

namespace crtr::torch_backend {
namespace {

constexpr float kNever = -std::numeric_limits<float>::infinity();
/// Keeps the gradient of a square root finite where two embeddings coincide.
constexpr double kSmallestSquare = 1e-6;

at::Tensor from_squares(const at::Tensor& squares, Distance distance) {
  return distance == Distance::l2 ? squares.clamp_min(kSmallestSquare).sqrt() : squares;
}

/// Every row of `from` against every row of `to`, in one matrix product where that is possible.
at::Tensor all_distances(const at::Tensor& from, const at::Tensor& to, Distance distance) {
  if (distance == Distance::dot) return from.neg().mm(to.t());
  if (distance == Distance::l1) return at::cdist(from, to, 1);
  // Centring changes no distance, and keeps the subtraction below from cancelling every digit.
  const at::Tensor centre = to.detach().mean(0);
  const at::Tensor left = from.sub(centre);
  const at::Tensor right = to.sub(centre);
  const at::Tensor lengths = left.square().sum(1, true).add(right.square().sum(1));
  return from_squares(at::addmm(lengths, left, right.t(), 1, -2), distance);
}

at::Tensor row_distances(const at::Tensor& from, const at::Tensor& to, Distance distance) {
  if (distance == Distance::dot) return from.mul(to).sum(-1).neg();
  if (distance == Distance::l1) return from.sub(to).abs().sum(-1);
  return from_squares(from.sub(to).square().sum(-1), distance);
}

/// The mean loss of picking column `first + i` in each row i.
at::Tensor pick_diagonal(const at::Tensor& logits, int first, const Recipe& recipe) {
  if (recipe.positive_in_denominator) return logits.log_softmax(1).diagonal(first).mean().neg();
  const at::Tensor positives = logits.diagonal(first);
  const at::Tensor negatives =
      logits.diagonal_scatter(positives.detach().clone().fill_(kNever), first);
  return negatives.logsumexp(1).sub(positives).mean();
}

/// Hides the other trajectories' columns, if the recipe says so. Row i is the batch's `first + i`.
at::Tensor keep_negatives(const at::Tensor& logits, int first, const Recipe& recipe) {
  if (recipe.negatives != Negatives::context) return logits;
  const at::Tensor trajectory = at::arange(recipe.batch, logits.options().dtype(at::kLong))
                                    .floor_divide(recipe.pairs_per_trajectory());
  return logits.masked_fill(trajectory.narrow(0, first, logits.size(0)).unsqueeze(1).ne(trajectory),
                            kNever);
}

/// Each trajectory's states and futures in turn: trajectories, by steps, by outputs.
at::Tensor steps_taken(const at::Tensor& embeddings, const Recipe& recipe) {
  const std::vector<at::Tensor> parts = embeddings.split(recipe.batch);
  return at::stack({parts[0], parts[1]}, 1)
      .view({-1, 2 * recipe.pairs_per_trajectory(), embeddings.size(1)});
}

/// From the `states` of each trajectory to its end, over the temperature.
at::Tensor distances_to_end(const at::Tensor& states, const at::Tensor& embeddings,
                            const Recipe& recipe) {
  const at::Tensor ends = embeddings.slice(0, -states.size(0)).unsqueeze(1);
  return row_distances(states, ends, recipe.distance)
      .div(recipe.goal_temperature > 0 ? recipe.goal_temperature : recipe.temperature);
}

at::Tensor share_true(const at::Tensor& flags) { return flags.to(at::kFloat).mean(); }

}  // namespace

Loss contrastive_loss(const at::Tensor& embeddings, const Recipe& recipe, Portion portion) {
  const bool has_extra = recipe.extra_negative != ExtraNegative::none;
  if (has_extra && recipe.scale_extra_negative) portion = {};  // That scale needs every logit.
  const int rows = recipe.batch / portion.count;
  const int first = portion.index * rows;
  const std::vector<at::Tensor> parts = embeddings.split(recipe.batch);
  const auto own = [&](int part) { return parts[part].narrow(0, first, rows); };
  const auto against = [&](const at::Tensor& from, const at::Tensor& to) {
    return all_distances(from, to, recipe.distance).div(-recipe.temperature);
  };
  const at::Tensor all = against(own(0), parts[1]);
  const at::Tensor logits = keep_negatives(all, first, recipe);

  at::Tensor extra;
  if (has_extra) {
    extra = row_distances(own(0), own(2), recipe.distance).div(-recipe.temperature).unsqueeze(1);
    if (recipe.scale_extra_negative)
      extra = extra.mul(all.norm().div(extra.norm().clamp_min(1e-12)));
  }
  const auto pick = [&](const at::Tensor& choices) {
    return pick_diagonal(has_extra ? at::cat({choices, extra}, 1) : choices, first, recipe);
  };
  const auto over_states = [&] {
    return pick(portion.count == 1 ? logits.t()
                                   : keep_negatives(against(own(1), parts[0]), first, recipe));
  };

  at::Tensor loss = recipe.direction == Direction::forward ? over_states() : pick(logits);
  if (recipe.direction == Direction::symmetric) loss = loss.add(over_states()).div(2);
  const at::Tensor scores = logits.detach();
  return {loss.mul(recipe.loss_scale), share_true(scores.diagonal(first).ge(scores.amax(1)))};
}

at::Tensor ranking_loss(const at::Tensor& embeddings, const at::Tensor& times,
                        const Recipe& recipe) {
  const at::Tensor distances =
      distances_to_end(steps_taken(embeddings, recipe), embeddings, recipe);
  const at::Tensor steps = times.view_as(distances);
  const at::Tensor later = steps.unsqueeze(2).gt(steps.unsqueeze(1));
  const at::Tensor excess = distances.unsqueeze(2).sub(distances.unsqueeze(1));
  return at::softplus(excess).mul(later).sum().div(later.sum().clamp_min(1));
}

at::Tensor sibling_loss(const at::Tensor& embeddings, const at::Tensor& siblings,
                        const Recipe& recipe) {
  const at::Tensor taken = steps_taken(embeddings, recipe);
  const int before = recipe.batch * (recipe.extra_negative == ExtraNegative::none ? 2 : 3);
  const at::Tensor others =
      embeddings.index_select(0, siblings.add(before - 1)).view({taken.size(0), -1, taken.size(2)});
  const at::Tensor rivals = distances_to_end(others, embeddings, recipe)
                                .flatten()
                                .neg()
                                .masked_fill(siblings.eq(0), kNever);
  const at::Tensor logits =
      at::cat({distances_to_end(taken, embeddings, recipe).view({-1, 1}).neg(),
               rivals.view({-1, recipe.most_siblings})},
              1);
  return logits.log_softmax(1).select(1, 0).mean().neg();
}

Loss classification_loss(const at::Tensor& logits, const at::Tensor& labels) {
  return {logits.log_softmax(1).gather(1, labels.unsqueeze(1)).mean().neg(),
          share_true(logits.detach().argmax(1).eq(labels))};
}

Loss value_loss(const at::Tensor& values, const at::Tensor& known, const at::Tensor& child_values,
                const at::Tensor& parents) {
  const at::Tensor via_children = child_values.detach().clamp_min(0).add(1);
  const at::Tensor targets =
      known.to(at::kFloat).scatter_reduce(0, parents, via_children, "amin", false);
  const at::Tensor errors = values.sub(targets);
  return {errors.square().mean(), share_true(errors.detach().abs().lt(0.5))};
}

}  // namespace crtr::torch_backend

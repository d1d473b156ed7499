#include "train/torch/objectives/contrastive.h"

#include <ATen/ops/addmm.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/cdist.h>
#include <ATen/ops/smooth_l1_loss.h>
#include <ATen/ops/softplus.h>
#include <ATen/ops/stack.h>

#include <limits>

#include "train/torch/exchange.h"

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
at::Tensor steps_taken(const Embeddings& embeddings, const Recipe& recipe) {
  return at::stack({embeddings["states"], embeddings["futures"]}, 1)
      .view({-1, 2 * recipe.pairs_per_trajectory(), embeddings.all.size(1)});
}

double goal_temperature(const Recipe& recipe) {
  return recipe.goal_temperature > 0 ? recipe.goal_temperature : recipe.temperature;
}

/// From the `states` of each trajectory to its end, over the temperature.
at::Tensor distances_to_end(const at::Tensor& states, const Embeddings& embeddings,
                            const Recipe& recipe) {
  const at::Tensor ends = embeddings["ends"].unsqueeze(1);
  return row_distances(states, ends, recipe.distance).div(goal_temperature(recipe));
}

class Contrastive final : public Objective {
 public:
  explicit Contrastive(const TrainerSetup& setup) : recipe_(setup.recipe), peers_(setup.peers) {}

  Loss loss(const Network& network, const Feed& batch) override {
    const Embeddings own{network.forward(batch.inputs, true), batch.parts};
    const Embeddings all = peers_.count() > 1 ? with_peers(own) : own;
    Loss loss = contrastive_loss(all, recipe_, {peers_.rank(), peers_.count()});
    if (recipe_.ranking > 0) {
      const at::Tensor times = gather_rows(peers_, {batch["steps"]});
      const at::Tensor baselines =
          recipe_.corrects ? gather_rows(peers_, {batch["baselines"]}) : at::Tensor();
      loss.value = loss.value.add(ranking_loss(all, times, recipe_, baselines), recipe_.ranking);
    }
    if (recipe_.siblings > 0) {
      loss.value = loss.value.add(
          sibling_loss(own, batch["siblings"], batch["extra_costs"], recipe_), recipe_.siblings);
    }
    if (recipe_.spacing > 0) {
      loss.value = loss.value.add(spacing_loss(own, batch["left"], recipe_), recipe_.spacing);
    }
    if (recipe_.timing > 0) {
      loss.value = loss.value.add(timing_loss(own, batch["gone"], recipe_), recipe_.timing);
    }
    return loss;
  }

 private:
  /// Every peer's rows of all parts but the siblings, which concern no other pair.
  Embeddings with_peers(const Embeddings& own) const {
    Embeddings joined;
    std::vector<at::Tensor> parts;
    std::size_t rows = 0;
    for (const char* name : {"states", "futures", "extras", "ends"}) {
      const std::size_t count = own.parts.at(name).count * peers_.count();
      joined.parts[name] = {std::exchange(rows, rows + count), count};
      if (count > 0) parts.push_back(own[name]);
    }
    joined.all = gather_rows(peers_, parts);
    return joined;
  }

  Recipe recipe_;
  const Peers& peers_;
};

}  // namespace

Loss contrastive_loss(const Embeddings& embeddings, const Recipe& recipe, Portion portion) {
  const bool has_extra = recipe.extra_negative != ExtraNegative::none;
  if (has_extra && recipe.scale_extra_negative) portion = {};  // That scale needs every logit.
  const int rows = recipe.batch / portion.count;
  const int first = portion.index * rows;
  const at::Tensor states = embeddings["states"];
  const at::Tensor futures = embeddings["futures"];
  const auto own = [&](const at::Tensor& part) { return part.narrow(0, first, rows); };
  const auto against = [&](const at::Tensor& from, const at::Tensor& to) {
    return all_distances(from, to, recipe.distance).div(-recipe.temperature);
  };
  const at::Tensor all = against(own(states), futures);
  const at::Tensor logits = keep_negatives(all, first, recipe);

  at::Tensor extra;
  if (has_extra) {
    extra = row_distances(own(states), own(embeddings["extras"]), recipe.distance)
                .div(-recipe.temperature)
                .unsqueeze(1);
    if (recipe.scale_extra_negative)
      extra = extra.mul(all.norm().div(extra.norm().clamp_min(1e-12)));
  }
  const auto pick = [&](const at::Tensor& choices) {
    return pick_diagonal(has_extra ? at::cat({choices, extra}, 1) : choices, first, recipe);
  };
  const auto over_states = [&] {
    return pick(portion.count == 1 ? logits.t()
                                   : keep_negatives(against(own(futures), states), first, recipe));
  };

  at::Tensor loss = recipe.direction == Direction::forward ? over_states() : pick(logits);
  if (recipe.direction == Direction::symmetric) loss = loss.add(over_states()).div(2);
  const at::Tensor scores = logits.detach();
  return {loss.mul(recipe.loss_scale), share_true(scores.diagonal(first).ge(scores.amax(1)))};
}

at::Tensor ranking_loss(const Embeddings& embeddings, const at::Tensor& times, const Recipe& recipe,
                        const at::Tensor& baselines) {
  at::Tensor distances = distances_to_end(steps_taken(embeddings, recipe), embeddings, recipe);
  if (baselines.defined())
    distances = distances.add(baselines.view_as(distances), 1 / goal_temperature(recipe));
  const at::Tensor steps = times.view_as(distances);
  const at::Tensor later = steps.unsqueeze(2).gt(steps.unsqueeze(1));
  const at::Tensor excess = distances.unsqueeze(2).sub(distances.unsqueeze(1));
  return at::softplus(excess).mul(later).sum().div(later.sum().clamp_min(1));
}

at::Tensor sibling_loss(const Embeddings& embeddings, const at::Tensor& siblings,
                        const at::Tensor& extra_costs, const Recipe& recipe) {
  const at::Tensor taken = steps_taken(embeddings, recipe);
  const auto before = static_cast<std::int64_t>(embeddings.parts.at("siblings").first);
  const at::Tensor others = embeddings.all.index_select(0, siblings.add(before - 1))
                                .view({taken.size(0), -1, taken.size(2)});
  const at::Tensor rivals = distances_to_end(others, embeddings, recipe)
                                .flatten()
                                .add(extra_costs, 1 / goal_temperature(recipe))
                                .neg()
                                .masked_fill(siblings.eq(0), kNever);
  const at::Tensor logits =
      at::cat({distances_to_end(taken, embeddings, recipe).view({-1, 1}).neg(),
               rivals.view({-1, recipe.most_siblings})},
              1);
  return logits.log_softmax(1).select(1, 0).mean().neg();
}

at::Tensor spacing_loss(const Embeddings& embeddings, const at::Tensor& left,
                        const Recipe& recipe) {
  const at::Tensor ends = embeddings["ends"].unsqueeze(1);
  const at::Tensor distances = row_distances(steps_taken(embeddings, recipe), ends, recipe.distance)
                                   .sub(row_distances(ends, ends, recipe.distance));
  return at::smooth_l1_loss(distances.flatten(), left);
}

at::Tensor timing_loss(const Embeddings& embeddings, const at::Tensor& gone, const Recipe& recipe) {
  // About as far as the contrastive loss spreads an episode.
  const double span = recipe.normalize ? 1 : 10;
  return at::smooth_l1_loss(steps_taken(embeddings, recipe).select(2, 0).flatten(),
                            gone.sub(0.5).mul(span));
}

std::unique_ptr<Objective> contrastive_objective(const TrainerSetup& setup,
                                                 const Network& /*network*/) {
  return std::make_unique<Contrastive>(setup);
}

}  // namespace crtr::torch_backend

#include "helpers.h"
#include "train/torch/network.h"
#include "train/torch/objectives/classification.h"
#include "train/torch/objectives/contrastive.h"
#include "train/torch/objectives/value.h"
#include "train/torch/sparse.h"

namespace crtr::torch_backend {
namespace {

constexpr int kBatch = 6;
constexpr int kSize = 3;

at::Tensor tensor_of(std::vector<std::int64_t> shape, std::vector<float> values) {
  return to_torch({std::move(shape), std::move(values)}, at::kCPU);
}

/// The rows of each part, in the order that a batch has them.
Embeddings in_parts(const at::Tensor& all, std::vector<std::size_t> counts) {
  Embeddings embeddings{all};
  std::size_t first = 0;
  counts.resize(5);
  auto count = counts.begin();
  for (const char* name : {"states", "futures", "extras", "siblings", "ends"}) {
    embeddings.parts[name] = {first, *count};
    first += *count++;
  }
  return embeddings;
}

Embeddings in_pairs(const at::Tensor& all) {
  return in_parts(all, std::vector<std::size_t>(all.size(0) / kBatch, kBatch));
}

std::vector<float> random_values(std::size_t count) {
  Rng rng(count);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(4 * rng.uniform() - 2);
  return values;
}

/// The paper's formulas, term by term, with no tensors.
struct Reference {
  const std::vector<float>& points;
  const Recipe& recipe;

  double score(int a, int b) const {
    double dot = 0;
    double squares = 0;
    double absolute = 0;
    for (int k = 0; k < kSize; ++k) {
      const double x = points[a * kSize + k];
      const double y = points[b * kSize + k];
      dot += x * y;
      squares += (x - y) * (x - y);
      absolute += std::abs(x - y);
    }
    const std::array scores{dot, -std::sqrt(squares), -squares, -absolute};
    return scores.at(static_cast<std::size_t>(recipe.distance)) / recipe.temperature;
  }

  double extra_scale() const {
    double matrix = 0;
    double vector = 0;
    for (int i = 0; i < kBatch; ++i) {
      vector += std::pow(score(i, 2 * kBatch + i), 2);
      for (int j = 0; j < kBatch; ++j) matrix += std::pow(score(i, kBatch + j), 2);
    }
    return recipe.scale_extra_negative ? std::sqrt(matrix / vector) : 1;
  }

  double one_way(bool over_futures) const {
    double loss = 0;
    for (int i = 0; i < kBatch; ++i) {
      double denominator = recipe.extra_negative == ExtraNegative::none
                               ? 0
                               : std::exp(extra_scale() * score(i, 2 * kBatch + i));
      for (int j = 0; j < kBatch; ++j) {
        if (j == i && !recipe.positive_in_denominator) continue;
        if (recipe.negatives == Negatives::context &&
            i / recipe.repetition != j / recipe.repetition)
          continue;
        denominator += std::exp(over_futures ? score(i, kBatch + j) : score(j, kBatch + i));
      }
      loss += std::log(denominator) - score(i, kBatch + i);
    }
    return recipe.loss_scale * loss / kBatch;
  }

  double loss() const {
    if (recipe.direction == Direction::symmetric) return (one_way(true) + one_way(false)) / 2;
    return one_way(recipe.direction == Direction::backward);
  }
};

/// `embeddings` has the whole batch's gradient.
void expect_portions_add_up(const at::Tensor& embeddings, const Recipe& recipe) {
  const int count = kBatch / recipe.repetition;
  const at::Tensor copy = embeddings.detach().clone().requires_grad_();
  double value = 0;
  double accuracy = 0;
  for (int index = 0; index < count; ++index) {
    const Loss portion = contrastive_loss(in_pairs(copy), recipe, {index, count});
    portion.value.div(count).backward();
    value += portion.value.item<double>() / count;
    accuracy += portion.accuracy.item<double>() / count;
  }
  const Loss whole = contrastive_loss(in_pairs(embeddings), recipe);
  EXPECT_NEAR(value, whole.value.item<double>(), 1e-4);
  EXPECT_NEAR(accuracy, whole.accuracy.item<double>(), 1e-6);
  EXPECT_LT(copy.grad().sub(embeddings.grad()).abs().max().item<double>(), 1e-4);
}

TEST(ContrastiveLoss, MatchesTheFormulaAndItsSlopeUnderEverySetting) {
  for (const Distance distance :
       {Distance::dot, Distance::l2, Distance::squared_l2, Distance::l1}) {
    for (const Direction direction :
         {Direction::backward, Direction::forward, Direction::symmetric}) {
      for (int flags = 0; flags < 16; ++flags) {
        const bool extra = (flags & 4) != 0;
        const Recipe recipe{.batch = kBatch,
                            .repetition = 3,
                            .distance = distance,
                            .temperature = 2.5,
                            .direction = direction,
                            .negatives = (flags & 1) != 0 ? Negatives::context : Negatives::batch,
                            .positive_in_denominator = (flags & 2) != 0,
                            .extra_negative = extra ? ExtraNegative::random : ExtraNegative::none,
                            .scale_extra_negative = (flags & 8) != 0,
                            .loss_scale = 3};
        SCOPED_TRACE(testing::Message()
                     << name_of(distance) << " " << name_of(direction) << " " << flags);
        const int rows = (extra ? 3 : 2) * kBatch;
        std::vector<float> points = random_values(rows * kSize);
        const Reference reference{points, recipe};
        const at::Tensor embeddings = tensor_of({rows, kSize}, points).requires_grad_();
        const at::Tensor loss = contrastive_loss(in_pairs(embeddings), recipe).value;
        const double before = reference.loss();
        EXPECT_NEAR(loss.item<double>(), before, 1e-4);
        loss.backward();
        expect_portions_add_up(embeddings, recipe);
        points[1] += 1e-3F;
        EXPECT_NEAR(from_torch(embeddings.grad()).values[1], (reference.loss() - before) / 1e-3,
                    5e-3);
      }
    }
  }
}

TEST(ContrastiveLoss, HasTheValueWorkedOutByHand) {
  // The scores are [[1, 0], [2, 0]]: the first state picks its own future, and the second does not.
  const auto [value, accuracy] = contrastive_loss(in_parts(tensor_of({4, 1}, {1, 2, 1, 0}), {2, 2}),
                                                  {.batch = 2, .temperature = 1});
  EXPECT_NEAR(value.item<double>(), (0.313262 + 2.126928) / 2, 1e-5);
  EXPECT_EQ(accuracy.item<double>(), 0.5);
}

TEST(RankingLoss, HasTheValueWorkedOutByHand) {
  // Two trajectories of one pair. The first future is 2 nearer its end than its state, and the
  // second 1 further: log(1 + e^-2) and log(1 + e).
  const at::Tensor loss =
      ranking_loss(in_parts(tensor_of({6, 1}, {3, 11, 1, 12, 0, 10}), {2, 2, 0, 0, 2}),
                   tensor_of({4}, {0, 5, 2, 3}).to(at::kLong),
                   {.batch = 2, .repetition = 1, .distance = Distance::l1, .temperature = 1});
  EXPECT_NEAR(loss.item<double>(), (0.126928 + 1.313262) / 2, 1e-5);
}

TEST(ClassificationLoss, HasTheValueWorkedOutByHand) {
  // The labels have probabilities 3/4 and 1/4.
  const float three = std::log(3.F);
  const auto [value, accuracy] = classification_loss(tensor_of({2, 2}, {0, three, three, 0}),
                                                     tensor_of({2}, {1, 1}).to(at::kLong));
  EXPECT_NEAR(value.item<double>(), std::log(16. / 3) / 2, 1e-6);
  EXPECT_EQ(accuracy.item<double>(), 0.5);
}

TEST(ValueLoss, HasTheValueWorkedOutByHand) {
  // The targets are 0; the least of 1 + 7 and 4 + 2; 2 + 1 in place of a known 4; and 1 + 0,
  // because no value counts as negative.
  const auto whole = [](const std::vector<float>& values) {
    return tensor_of({std::ssize(values)}, values).to(at::kLong);
  };
  const auto [value, accuracy] =
      value_loss(tensor_of({4}, {1, 4, 3, 4}), whole({0, -1, 4, -1}),
                 tensor_of({5}, {7, 2, 1, 3, -5}), whole({1, 1, 2, 3, 3}), whole({1, 4, 2, 1, 1}));
  EXPECT_NEAR(value.item<double>(), (1 + 4 + 0 + 9) / 4., 1e-6);
  EXPECT_EQ(accuracy.item<double>(), 0.25);
}

TEST(SiblingLoss, HasTheValueWorkedOutByHand) {
  // Two trajectories of one pair, ending at 0 and 10. Only the futures have siblings: the first is
  // 1 from its end against 2 and 5, of which the last cost 1 less to reach, and the second 2
  // against 1.
  const at::Tensor loss =
      sibling_loss(in_parts(tensor_of({9, 1}, {3, 17, 1, 12, 2, -5, 9, 0, 10}), {2, 2, 0, 3, 2}),
                   tensor_of({8}, {0, 0, 1, 2, 0, 0, 3, 0}).to(at::kLong),
                   tensor_of({8}, {0, 0, 0, -1, 0, 0, 0, 0}),
                   {.batch = 2,
                    .repetition = 1,
                    .distance = Distance::l1,
                    .most_siblings = 2,
                    .goal_temperature = 1});
  EXPECT_NEAR(loss.item<double>(),
              (std::log(1 + std::exp(-1) + std::exp(-3)) + std::log(1 + std::exp(1))) / 4, 1e-5);
}

TEST(SpacingLoss, HasTheValueWorkedOutByHand) {
  // The distances are 3, 1, 7 and 2. An error of 0.5 counts half its square, and one of 3
  // counts 2.5.
  const at::Tensor loss = spacing_loss(
      in_parts(tensor_of({6, 1}, {3, 17, 1, 12, 0, 10}), {2, 2, 0, 0, 2}),
      tensor_of({4}, {3, 1.5, 4, 2}), {.batch = 2, .repetition = 1, .distance = Distance::l1});
  EXPECT_NEAR(loss.item<double>(), (0.125 + 2.5) / 4, 1e-6);
}

TEST(TimingLoss, HasTheValueWorkedOutByHand) {
  // The first outputs are -5, 0.5, 2 and 2, and should be -5, 0, 2 and 5.
  const at::Tensor loss =
      timing_loss(in_parts(tensor_of({4, 2}, {-5, 9, 2, 9, 0.5, 9, 2, 9}), {2, 2, 0, 0, 0}),
                  tensor_of({4}, {0, 0.5, 0.7, 1}), {.batch = 2, .repetition = 1});
  EXPECT_NEAR(loss.item<double>(), (0.125 + 2.5) / 4, 1e-6);
}

TEST(SumOfRows, MatchesAMatrixProductBothWays) {
  // The wider table takes several slices, and the narrower is left to LibTorch.
  for (const int width : {512, 7}) {
    constexpr int kKinds = 60;
    Observations inputs{{1, 5, kKinds}};
    Rng rng(0);
    for (int i = 0; i < 1500; ++i) inputs.cells.push_back(rng.below(kKinds));
    const auto bags = BagsOf({.input = inputs.layout}, inputs).of_parts;
    const at::Tensor cells = tensor_of({300, 5}, {inputs.cells.begin(), inputs.cells.end()});
    const at::Tensor weights = tensor_of({300, width}, random_values(300 * width));
    const at::Tensor fused = tensor_of({300, width}, random_values(300 * width)).requires_grad_();
    const at::Tensor plain = fused.detach().clone().requires_grad_();
    const at::Tensor found = sum_of_rows(bags, fused);
    const at::Tensor expected = one_hot(cells, kKinds).flatten(1).mm(plain);
    found.mul(weights).sum().backward();
    expected.mul(weights).sum().backward();
    EXPECT_TRUE(found.allclose(expected, 1e-4, 1e-4));
    EXPECT_TRUE(fused.grad().allclose(plain.grad(), 1e-4, 1e-4));
  }
}

}  // namespace
}  // namespace crtr::torch_backend

#include "analysis/hamming.h"
#include "analysis/report.h"
#include "analysis/tsne.h"
#include "crtr/evaluate.h"
#include "helpers.h"
#include "solve/calibration.h"

namespace crtr {
namespace {

using Floats = std::vector<float>;

TEST(Spearman, HasTheValuesWorkedOutByHand) {
  EXPECT_DOUBLE_EQ(spearman(Floats{1, 10, 100}, Floats{3, 2, 1}), -1);
  // 1 - 6 * 4 / (5 * 24).
  EXPECT_DOUBLE_EQ(spearman(Floats{1, 2, 3, 4, 5}, Floats{2, 1, 4, 3, 5}), 0.8);
  // The ranks 1, 2.5, 2.5, 4 against 1, 2, 3, 4.
  EXPECT_NEAR(spearman(Floats{1, 2, 2, 3}, Floats{1, 2, 3, 4}), 4.5 / std::sqrt(4.5 * 5), 1e-12);
  EXPECT_EQ(spearman(Floats{7, 7, 7}, Floats{1, 2, 3}), 0);
}

TEST(Calibration, RecoversTheStepsFromACurvedDistance) {
  // An arc that the network reads smoothly, so its squared distance to the end grows unevenly.
  Trajectories arc{{{1, 1, 0}}};
  for (int step = 0; step < 200; ++step)
    arc.steps.values.push_back(0.002F * static_cast<float>(step));
  arc.end_episode();
  Estimator estimator(
      perturbed_model({.input = {1, 1, 0}, .depth = 0, .distance = Distance::squared_l2}));
  const Calibration calibration = CalibrationSet(arc).calibrate(estimator, HUGE_VAL);
  Floats distances;
  estimator.distances_to_end(Dataset::view(arc), 0, [&](const auto& /*steps*/, auto piece) {
    distances.insert(distances.end(), piece.begin(), piece.end());
  });
  for (int step = 10; step < 180; step += 10)
    EXPECT_NEAR(calibration.to_moves(distances[step]), 199 - step, 2);
}

TEST(Interval, IsStudents) {
  const auto [mean, half_width] = interval_of(std::vector{1.0, 2.0, 3.0});
  EXPECT_DOUBLE_EQ(mean, 2);
  EXPECT_NEAR(half_width, 4.303 / std::sqrt(3), 1e-3);
}

TEST(Tsne, KeepsClustersApartAtAnyScale) {
  for (const float scale : {1e-4F, 1e3F}) {
    Rng rng(0);
    Floats points;
    for (int point = 0; point < 90; ++point) {
      for (int axis = 0; axis < 8; ++axis)
        points.push_back(scale * static_cast<float>(rng.uniform() + (axis == point % 3 ? 4 : 0)));
    }
    const auto map = tsne(points, 8);
    for (std::size_t i = 0; i < map.size(); ++i) {
      std::pair nearest{HUGE_VAL, i + 1};
      for (std::size_t j = 0; j < map.size(); ++j) {
        if (j != i)
          nearest =
              std::min(nearest, {std::hypot(map[i][0] - map[j][0], map[i][1] - map[j][1]), j});
      }
      EXPECT_EQ(nearest.second % 3, i % 3);
    }
  }
}

TEST(Hamming, IsPerfectWithAFixedContextAndChanceAtASharedGoal) {
  EXPECT_NEAR(hamming_accuracy(*make_domain("digitjumper"), 20, 0.9).rows[1][3].get<double>(), 1,
              1e-9);
  const Chart cube = hamming_accuracy(*make_domain("cube"), 20, 0.9);
  EXPECT_NEAR(cube.rows[0][3].get<double>(), 0.5, 1e-9);
  EXPECT_NEAR(cube.rows[1][3].get<double>(), 0.05, 1e-9);
}

TEST(Csv, KeepsNamesAsText) {
  EXPECT_EQ(to_csv({"table", "", {"run", "value"}, {{"=1+1", -0.5}, {"a \"b\", c", nullptr}}}),
            "run,value\n'=1+1,-0.5\n\"a \"\"b\"\", c\",\n");
}

}  // namespace
}  // namespace crtr

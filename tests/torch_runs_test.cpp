#include <unistd.h>

#include "crtr/solver.h"
#include "crtr/train.h"
#include "helpers.h"
#include "train/batch_loader.h"

namespace crtr {
namespace {

class Runs : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder_); }

  Outcome run(const Domain& domain, const Recipe& recipe, const char* name,
              RunOptions options = {}) const {
    options.folder = folder_ / name;
    options.threads = 1;
    return train(domain, recipe, options);
  }

  std::filesystem::path folder_ = testing::TempDir() + "crtr-runs-" + std::to_string(getpid());
  std::shared_ptr<const Domain> puzzle_ = make_domain("npuzzle:size=3,walk=10");
  Recipe recipe_{.steps = 20, .width = 16, .depth = 2, .batch = 16, .validation_count = 2};
};

TEST_F(Runs, ASecondRoundStartsFromTheFirstOnesWeights) {
  const Model first = run(*puzzle_, recipe_, "first").model;
  recipe_.learning_rate = 1e-12;
  const Model second = run(*puzzle_, recipe_, "second", {.start_from = &first}).model;
  const Model fresh = run(*puzzle_, recipe_, "fresh").model;
  const auto weight = [](const Model& model) { return model.tensors.at("head.weight").values[0]; };
  EXPECT_NEAR(weight(second), weight(first), 1e-9);
  EXPECT_GT(std::abs(weight(fresh) - weight(first)), 1e-5);
  EXPECT_GT(second.train_seconds, first.train_seconds);

  EXPECT_TRUE(mentions(
      error_of([&] { run(*puzzle_, recipe_, "second", {.resume = true, .start_from = &fresh}); }),
      "cannot resume"));
  recipe_.width = 32;
  EXPECT_TRUE(mentions(error_of([&] { run(*puzzle_, recipe_, "wider", {.start_from = &first}); }),
                       "width = 16, and this run asks for 32"));
}

TEST_F(Runs, GivenPlansAreDrawnInTheirShareAndLearnt) {
  // No walk of ten moves comes from so far away.
  const Problem far = problem_of(*puzzle_, "8 6 7 2 5 4 3 0 1");
  std::vector<Demonstration> given{{far, breadth_first(*puzzle_, far).plan}};
  recipe_.given_share = 0.25;
  const auto source = generated_episodes(*puzzle_, recipe_, given);
  Rng rng(0);
  int drawn = 0;
  for (int i = 0; i < 1000; ++i) drawn += source->draw(0, rng)->plan() == given[0].plan ? 1 : 0;
  EXPECT_NEAR(drawn, 250, 40);

  recipe_ = {.learner = Learner::policy,
             .steps = 300,
             .given_share = 1,
             .width = 64,
             .depth = 2,
             .batch = 32,
             .learning_rate = 0.01,
             .validation_count = 1,
             .search = Algorithm::greedy};
  const auto plan_after = [&](const char* name, const RunOptions& options) {
    const Instance instance{.problem = far};
    return Solver(*puzzle_, run(*puzzle_, recipe_, name, options).model)
        .solve({&instance, 1})[0]
        .plan;
  };
  EXPECT_EQ(plan_after("given", {.demonstrations = given}), given[0].plan);
  EXPECT_NE(plan_after("own", {}), given[0].plan);
  EXPECT_TRUE(mentions(error_of([&] { plan_after("given", {.resume = true}); }), "cannot resume"));
  given[0].plan.pop_back();
  EXPECT_TRUE(mentions(error_of([&] { plan_after("wrong", {.demonstrations = given}); }),
                       "given demonstration 1: its plan does not reach the goal"));
}

TEST_F(Runs, ValidationSolvesWhatTheSavedModelDoes) {
  Recipe recipe = Recipe::load("digitjumper", "best");
  recipe.steps = 60;
  const auto domain = make_domain("digitjumper", recipe.domain_parameters);
  const Outcome outcome = run(*domain, recipe, "run");
  Model saved = open_model(folder_ / "run");
  const auto share_solved = [&] {
    std::vector<Instance> instances;
    for (const Problem& problem :
         generate_problems(*domain, recipe.validation_count, 0, Stream::validation))
      instances.push_back({.problem = problem});
    Figures figures(0);
    for (const Result& result :
         Solver(*domain, saved, {.budget = recipe.validation_budget}).solve(instances))
      figures.add(result);
    return figures.solved_share();
  };
  EXPECT_EQ(outcome.progress.solve_rate, share_solved());
  // This model's search is A*, to which the calibration matters.
  saved.calibration = {};
  EXPECT_NE(outcome.progress.solve_rate, share_solved());
}

TEST_F(Runs, AStepThatIsStoppedHalfWayIsTakenAgain) {
  // Batch norm keeps statistics that a forward pass changes, and a step this large takes seconds.
  const Recipe recipe{.steps = 1,
                      .encoder = Encoder::conv,
                      .width = 48,
                      .depth = 8,
                      .batch = 128,
                      .validation_count = 1,
                      .validation_budget = 1};
  const auto domain = make_domain("lightsout:size=16,walk=2");
  // The first question after the folder is locked comes before the step, or during the set-up.
  int asked = 0;
  const Outcome stopped =
      run(*domain, recipe, "run",
          {.should_stop = [&] { return std::filesystem::exists(folder_ / "run") && ++asked > 1; }});
  if (stopped.model.steps > 0) GTEST_SKIP() << "this machine took the step too fast to stop it";
  EXPECT_TRUE(stopped.interrupted);
  EXPECT_EQ(stopped.model.tensors, untrained_model(*domain, recipe).tensors);
}

}  // namespace
}  // namespace crtr

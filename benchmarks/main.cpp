// Measures one part of crtr and prints "name value" lines, for speed.py. A rate and what it is
// compared with take turns, and the best of each counts, since other load only ever slows them.

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "core/stopwatch.h"
#include "crtr/estimator.h"
#include "crtr/search.h"
#include "rates.h"
#include "train/batch_loader.h"
#include "train/trainer.h"

namespace crtr::benchmarks {
namespace {

constexpr int kThreads = 2;

/// Matrix products only: adding up the first layer's rows is not counted.
double forward_operations(const Architecture& network) {
  return 2.0 * network.width * (network.depth * network.width + network.outputs);
}

void inference(const Domain& cube) {
  constexpr int kBatch = 12;
  constexpr int kCalls = 12;
  const Model model = untrained_model(cube, Recipe::load("cube", "paper"));
  Estimator estimator(model);
  const Observations steps = generate_trajectories(cube, 1, 0).steps;
  Observations batch{steps.layout};
  batch.append(steps, 0, kBatch);
  double peak = 0;
  double rate = 0;
  for (int round = 0; round < 60; ++round) {
    peak = std::max(peak, peak_rate());
    const Stopwatch clock;
    for (int call = 0; call < kCalls; ++call) estimator.embed(batch);
    rate =
        std::max(rate, kCalls * kBatch * forward_operations(model.architecture) / clock.seconds());
  }
  fmt::println("peak {}\nrate {}", peak, rate);
}

void training(const Domain& cube) {
  const Recipe recipe = Recipe::load("cube", "paper");
  const Model model = untrained_model(cube, recipe);
  const auto episodes = generated_episodes(cube, recipe);
  BatchLoader sampler(*episodes, recipe, model);
  const auto trainer =
      make_trainer({model.architecture, recipe, model.tensors, kThreads, Device::torch_cpu});
  const int rows = 2 * recipe.batch;
  double products = 0;
  double rate = 0;
  for (int step = 0; step < 15; ++step) {
    products = std::max(products, matrix_rate(rows, recipe.width));
    const Batch batch = sampler.sample(step);
    const Stopwatch clock;
    trainer->step(batch, step, recipe.learning_rate);
    rate = std::max(rate, 3 * rows * forward_operations(model.architecture) / clock.seconds());
  }
  fmt::println("matrix_rate {}\nrate {}", products, rate);
}

/// Times the network alone: encoding the states counts as search.
class TimedNetwork final : public Heuristic {
 public:
  TimedNetwork(const Domain& domain, const Estimator& estimator, double& seconds)
      : domain_(domain), estimator_(estimator), seconds_(seconds) {}

  Goal take_goal(const Problem& problem) override {
    batch_.reset(domain_.layout(problem));
    domain_.encode_goal(problem, batch_.add_cells());
    return estimator_.take_goal(batch_, 0);
  }

  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) {
      const std::size_t size = query.problem->start.size();
      batch_.reset(batch_.layout);
      for (std::size_t at = 0; at < query.states.size(); at += size) {
        domain_.encode(*query.problem, query.states.subspan(at, size), batch_.add_cells());
      }
      goals_.assign(query.distances.size(), query.goal);
      const Stopwatch clock;
      estimator_.measure(batch_, goals_, query.distances);
      seconds_ += clock.seconds();
    }
  }

 private:
  const Domain& domain_;
  Estimator estimator_;
  double& seconds_;
  Observations batch_;
  std::vector<const Goal*> goals_;
};

void search_share(const Domain& cube) {
  const Estimator estimator(untrained_model(cube, {.width = 256, .depth = 4}), Precision::int8);
  const std::vector<Problem> problems = generate_problems(cube, 1, 0);
  double network = 0;
  const Stopwatch clock;
  solve(
      cube, problems, [&] { return std::make_unique<TimedNetwork>(cube, estimator, network); },
      {.budget = 100000}, 1);
  fmt::println("share {}", 1 - network / clock.seconds());
}

/// A baseline that costs almost nothing, so that the search itself is what gets measured.
class MisplacedFacelets final : public Heuristic {
 public:
  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) {
      for (std::size_t state = 0; state < query.distances.size(); ++state) {
        int misplaced = 0;
        for (std::size_t i = 0; i < 54; ++i)
          misplaced += query.states[54 * state + i] != i / 9 ? 1 : 0;
        query.distances[state] = static_cast<float>(misplaced);
      }
    }
  }
};

double status_bytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == field) status >> kilobytes;
  }
  return 1024 * kilobytes;
}

void scaling(const Domain& cube, std::int64_t budget) {
  const std::vector<Problem> problems = generate_problems(cube, 1, 0);
  const double before = status_bytes("VmRSS:");
  const Stopwatch clock;
  const Result result =
      solve(cube, problems, std::make_unique<MisplacedFacelets>, {.budget = budget}, 1)[0];
  const auto nodes = static_cast<double>(result.nodes);
  fmt::println(
      "nodes {}\nseconds_per_node {}\nextra_bytes {}", nodes, clock.seconds() / nodes,
      (status_bytes("VmHWM:") - before) / nodes - static_cast<double>(problems[0].start.size()));
}

void run(const std::vector<std::string>& arguments) {
  const auto cube = make_domain("cube");
  const std::string& part = arguments.at(1);
  find_choice("part", part,
              name_list("instruction_set", "inference", "training", "search_share", "scaling"));
  if (part == "instruction_set") fmt::println("{}", instruction_set());
  if (part == "inference") inference(*cube);
  if (part == "training") training(*cube);
  if (part == "search_share") search_share(*cube);
  if (part == "scaling") scaling(*cube, std::stoll(arguments.at(2)));
}

}  // namespace
}  // namespace crtr::benchmarks

int main(int count, char** arguments) {
  try {
    crtr::benchmarks::run({arguments, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}

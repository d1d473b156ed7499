// A domain of a user's own learns from terms, and the model carries to larger problems.
#include <unistd.h>

#include "crtr/solver.h"
#include "crtr/train.h"
#include "helpers.h"

namespace crtr {
namespace {

/// Any number of dials, each of which must be turned to its own mark.
class MarkedDials final : public Domain {
 public:
  static constexpr int kPlaces = 6;

  explicit MarkedDials(int dials) : dials_(dials) {}

  std::string name() const override { return "dials"; }
  int move_count(const Problem& problem) const override { return 2 * std::ssize(problem.start); }
  bool apply(const Problem& /*problem*/, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    std::ranges::copy(state, child.begin());
    child[move / 2] = (state[move / 2] + (move % 2 == 0 ? 1 : kPlaces - 1)) % kPlaces;
    return true;
  }
  bool is_goal(const Problem& problem, StateView state) const override {
    return std::ranges::equal(state, problem.context);
  }

  Layout layout(const Problem& /*problem*/) const override { return Layout::terms(kPlaces); }
  void list_terms(const Problem& problem, StateView state, Terms& terms) const override {
    for (std::size_t dial = 0; dial < state.size(); ++dial)
      terms.add({static_cast<Cell>((state[dial] + kPlaces - problem.context[dial]) % kPlaces)});
  }

  Problem generate(Rng& rng) const override {
    Problem problem;
    for (int dial = 0; dial < dials_; ++dial) {
      problem.start.push_back(rng.below(kPlaces));
      problem.context.push_back(rng.below(kPlaces));
    }
    return problem;
  }

 private:
  int dials_;
};

TEST(OwnTerms, AModelOfThreeDialsSolvesForty) {
  const std::filesystem::path folder =
      testing::TempDir() + "crtr-terms-" + std::to_string(getpid());
  Recipe recipe = Recipe::load("custom", "terms");
  for (const char* setting : {"steps=150", "round_nodes=5000", "validation_count=2"})
    recipe.set(setting);
  const Model trained = train(MarkedDials(3), recipe, {.folder = folder, .threads = 1}).model;
  std::filesystem::remove_all(folder);
  Model untrained = trained;
  untrained.tensors = initial_weights(trained.architecture, 0);

  const MarkedDials many(40);
  const std::vector<Instance> large{{.problem = generate_problem(many, 0, 0)}};
  int fewest = 0;
  for (int dial = 0; dial < 40; ++dial) {
    const int apart = std::abs(large[0].problem.start[dial] - large[0].problem.context[dial]);
    fewest += std::min(apart, MarkedDials::kPlaces - apart);
  }
  const SolverChoices few_nodes{.budget = 200, .shorten = 0, .threads = 1};
  EXPECT_EQ(Solver(many, trained, few_nodes).solve(large)[0].cost, fewest);
  EXPECT_EQ(Solver(many, untrained, few_nodes).solve(large)[0].status, Status::gave_up);
}

}  // namespace
}  // namespace crtr

#include "search/lazy/patched_tree.h"

#include "helpers.h"

namespace crtr {
namespace {

TEST(PatchedTree, GivesBackEachStateAndKnowsItAgain) {
  for (const std::size_t size : {5, 131, 3001}) {
    Rng rng(size);
    std::vector<State> states{State(size)};
    std::map<State, NodeId> nodes{{states[0], 0}};
    PatchedTree tree(states[0]);
    for (int added = 0; added < 2000; ++added) {
      const NodeId parent = states.size() - 1 - rng.below(states.size()) / 16;
      State child = states[parent];
      for (int bytes = rng.chance(0.02) ? 200 : rng.between(0, 3); bytes > 0; --bytes)
        child[rng.below(size)] = rng.below(3);
      const auto [known, is_new] = nodes.emplace(child, states.size());
      ASSERT_EQ(tree.add(child, parent, 0), std::pair(known->second, is_new));
      if (is_new) states.push_back(child);
      const NodeId any = rng.below(states.size());
      ASSERT_EQ(tree.copy_of(any), states[any]);
    }
  }
}

TEST(PatchedTree, ALongPathTakesFarLessRoomThanItsStates) {
  constexpr std::size_t kSize = 40'000;
  constexpr std::size_t kMoves = 4000;
  State state(kSize);
  PatchedTree tree(state);
  for (NodeId node = 0; node < kMoves; ++node) {
    state[10 * node] = 1;
    tree.add(state, node, 0);
  }
  EXPECT_LT(tree.bytes(), kSize * kMoves / 16);
}

}  // namespace
}  // namespace crtr

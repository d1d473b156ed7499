#include "train/slow_parities.h"

#include "crtr/train.h"
#include "helpers.h"
#include "model/model_file.h"

namespace crtr {
namespace {

std::vector<int> parities_shown(const Domain& domain, const Problem& board, StateView state,
                                const std::vector<std::vector<int>>& sets) {
  std::vector<Cell> cells(domain.layout(board).size());
  domain.encode(board, state, cells);
  std::vector<int> shown;
  shown.reserve(sets.size());
  for (const std::vector<int>& set : sets)
    shown.push_back(std::ranges::count_if(set, [&](int cell) { return cells[cell] == 1; }) % 2);
  return shown;
}

TEST(SlowParities, CountThePressesThatBreadthFirstSearchNeeds) {
  const auto domain = make_domain("lightsout:size=3");
  const auto sets = slow_parities(*generated_episodes(*domain, Recipe{}));
  for (int seed = 0; seed < 20; ++seed) {
    const Problem board = generate_problem(*domain, seed, 0);
    EXPECT_EQ(std::ranges::count(parities_shown(*domain, board, board.start, sets), 1),
              shortest_length(*domain, board));
  }
}

TEST(SlowParities, TellAllBoardsApartWhereSomePressesCancel) {
  const auto domain = make_domain("lightsout:size=2x3");
  const auto sets = slow_parities(*generated_episodes(*domain, Recipe{}));
  const Problem board = generate_problem(*domain, 0, 0);
  std::map<std::vector<int>, int> boards;
  for (std::uint8_t lights = 0; lights < 64; ++lights)
    ++boards[parities_shown(*domain, board, State{lights}, sets)];
  EXPECT_EQ(boards.size(), 64);
}

TEST(SlowParities, AreStoredWithTheModelAndChecked) {
  const Recipe recipe{.encoder = Encoder::parities, .width = 16, .depth = 0};
  Model model = untrained_model(*make_domain("lightsout:size=3"), recipe);
  EXPECT_EQ(parse_model(format_model(model)).architecture.parities, model.architecture.parities);
  model.architecture.parities[4].push_back(9);
  EXPECT_TRUE(mentions(error_of([&] { parse_model(format_model(model)); }), "a parity's cell"));
  EXPECT_TRUE(mentions(error_of([&] { untrained_model(*make_domain("cube"), recipe); }), "0 or 1"));
}

}  // namespace
}  // namespace crtr

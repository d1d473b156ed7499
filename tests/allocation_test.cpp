#include <cstdlib>
#include <new>

#include "crtr/estimator.h"
#include "helpers.h"

namespace {
thread_local std::size_t allocations = 0;
}  // namespace

void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(std::max<std::size_t>(size, 1))) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace crtr {
namespace {

TEST(Scoring, AllocatesNothingOnceWarm) {
  const auto domain = make_domain("sokoban");
  const Problem level = generate_problems(*domain, 1, 0)[0];
  for (const Encoder encoder : {Encoder::dense, Encoder::conv}) {
    for (const Precision precision : {Precision::fp32, Precision::int8, Precision::bf16}) {
      const Model model = perturbed_model({.encoder = encoder, .input = {12, 12, 7}, .width = 16});
      const auto heuristic = model_heuristic(*domain, model, precision)();
      const Goal goal = heuristic->take_goal(level);
      std::array<float, 1> distance{};
      const std::array queries{Query{&level, &goal, level.start, distance}};
      const std::size_t cold = allocations;
      heuristic->score(queries);
      const std::size_t warm = allocations;
      heuristic->score(queries);
      EXPECT_GT(warm, cold);
      EXPECT_EQ(allocations, warm);
    }
  }
}

}  // namespace
}  // namespace crtr

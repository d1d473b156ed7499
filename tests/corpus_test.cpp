#include "fuzz/targets.h"
#include "helpers.h"
#include "text/input_file.h"

namespace crtr {
namespace {

/// Seeds must be accepted, so that fuzzing starts past the first check. What fuzzing found must be
/// either accepted or refused with an Error.
TEST(FuzzCorpus, RaisesNoFault) {
  for (const auto& [name, target] : fuzz::targets()) {
    int seeds = 0;
    for (const auto& file : std::filesystem::directory_iterator(
             std::filesystem::path(CRTR_SOURCE "/tests/fuzz/corpus") / name)) {
      SCOPED_TRACE(file.path());
      std::string error;
      EXPECT_NO_THROW(error = error_of([&] { target(read_bytes(file, SIZE_MAX)); }));
      if (!file.path().filename().string().starts_with("seed")) continue;
      EXPECT_EQ(error, "no error");
      ++seeds;
    }
    EXPECT_GT(seeds, 0) << name;
  }
}

/// Damage that keeps a file much like a real one gets further into a reader than random bytes do.
/// With --gtest_shuffle and --gtest_repeat, each round does other damage.
TEST(FuzzCorpus, DamagedShopsAndToursRaiseNoFault) {
  const std::vector<std::string> words{"0",   "1",     "2",       "3",          "-1",   "0.5",
                                       "1e9", "1e300", " ",       ",",          "\n",   "#",
                                       "x\n", "EOF\n", "Times\n", "Machines\n", "2 2\n"};
  Rng rng(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0);
  for (const std::string name : {"jobshop", "tsp"}) {
    for (int trial = 0; trial < 3000; ++trial) {
      std::string text = read_bytes(
          CRTR_SOURCE "/tests/fuzz/corpus/" + name + "/seed-" + std::to_string(1 + trial % 3),
          SIZE_MAX);
      for (int edits = rng.between(1, 4); edits > 0; --edits) {
        const std::string piece = rng.chance(0.7)
                                      ? words[rng.below(words.size())]
                                      : text.substr(rng.below(text.size() + 1), rng.below(30));
        const std::size_t place = rng.below(text.size() + 1);
        text.replace(place, rng.below(rng.chance(0.8) ? 3 : 30), piece);
      }
      ASSERT_NO_THROW(error_of([&] { fuzz::targets().at(name)(text); })) << text;
    }
  }
}

}  // namespace
}  // namespace crtr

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

}  // namespace
}  // namespace crtr

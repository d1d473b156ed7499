#include <unistd.h>

#include "crtr/train.h"
#include "helpers.h"

namespace crtr {
namespace {

/// Rank 0 of two, whose peer repeats all it says but, after `honest_sums`, its weights' checksum.
class DriftingPeer final : public Peers {
 public:
  explicit DriftingPeer(int honest_sums) : honest_sums_(honest_sums) {}

  int count() const override { return 2; }
  std::vector<std::string> gather(std::string_view own) const override {
    const bool checksum = !own.empty() && own.find_first_not_of("0123456789") == std::string::npos;
    return {std::string(own), checksum && sums_ > honest_sums_ ? "0" : std::string(own)};
  }
  void sum(std::span<float> /*values*/) const override { ++sums_; }

 private:
  int honest_sums_;
  mutable int sums_ = 0;
};

TEST(Peers, WeightsThatDriftApartStopTheRunAndLeaveACheckpoint) {
  const std::filesystem::path folder =
      testing::TempDir() + "crtr-peers-" + std::to_string(getpid());
  const Recipe recipe{
      .steps = 9, .width = 8, .batch = 8, .validation_count = 1, .checkpoint_seconds = 0};
  const DriftingPeer peers(3 * 2);  // A step sums the embeddings' gradients, then the weights'.
  const std::string error = error_of([&] {
    train(*make_domain("npuzzle:size=3"), recipe,
          {.folder = folder, .threads = 1, .peers = &peers});
  });
  EXPECT_TRUE(mentions(error, "rank 1 has drifted"));
  const Outcome resumed =
      train(*make_domain("npuzzle:size=3"), recipe,
            {.folder = folder, .resume = true, .threads = 1, .should_stop = [] { return true; }});
  EXPECT_EQ(resumed.model.steps, 4);
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace crtr

#include "train/learners/batch_sampler.h"

namespace crtr {
namespace {

/// Each example is a state, and "moves" has the move that was taken from it.
class Policy final : public BatchSampler {
 public:
  std::string_view needs_rules_for() const override { return "policy"; }

  void shape(Architecture& network, EpisodeSource& episodes) const override {
    network.head = Head::policy;
    network.outputs = network.input.of_moves ? 1 : episodes.move_count();
  }

  void draw(const Episode& episode, std::int64_t /*step*/, Rng& rng,
            BatchBuilder& out) const override {
    const std::size_t time = rng.below(episode.plan().size());
    episode.observe(time, out.rows("states"));
    out.numbers("moves").push_back(episode.plan()[time]);
  }
};

}  // namespace

std::unique_ptr<BatchSampler> policy_sampler(const Recipe& /*recipe*/) {
  return std::make_unique<Policy>();
}

}  // namespace crtr

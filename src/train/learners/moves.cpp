#include "model/layer_names.h"
#include "train/learners/batch_sampler.h"

namespace crtr {
namespace {

/// The contrastive learner on features of moves. As for a policy, each example is a state and the
/// move that was taken from it. Each episode also gives a group of "cousins": moves at one depth,
/// with the cost that each "led_to".
class MovesAndCousins final : public BatchSampler {
 public:
  std::string_view needs_rules_for() const override { return "the moves encoder"; }

  void shape(Architecture& network, EpisodeSource& /*episodes*/) const override {
    network.head = Head::policy;
    network.outputs = kOutputsWithDistance;
  }

  std::vector<std::string> parts() const override { return {"states", "cousins"}; }

  void draw(const Episode& episode, std::int64_t /*step*/, Rng& rng,
            BatchBuilder& out) const override {
    const std::size_t time = rng.below(episode.plan().size());
    episode.observe(time, out.rows("states"));
    std::vector<std::int64_t>& moves = out.numbers("moves");
    moves.push_back(episode.plan()[time]);
    std::vector<std::int64_t>& groups = out.numbers("groups");
    std::vector<std::int64_t>& places = out.numbers("cousins");
    std::vector<double>& costs = out.reals("led_to");
    if (places.size() >= moves.size()) return;
    episode.add_cousins(rng, out.rows("cousins"), places, costs);
    groups.resize(places.size(), std::ssize(moves) - 1);
  }
};

}  // namespace

std::unique_ptr<BatchSampler> moves_sampler(const Recipe& /*recipe*/) {
  return std::make_unique<MovesAndCousins>();
}

}  // namespace crtr

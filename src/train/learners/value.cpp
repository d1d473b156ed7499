#include <algorithm>

#include "train/learners/batch_sampler.h"

namespace crtr {
namespace {

/// Value iteration. Each example is a state, and "known" has the cost of the cheapest way from it
/// to a goal in one move or none, or -1. The children that might do better go to the target
/// network, with their "parents" and the "costs" of the moves to them.
class Value final : public BatchSampler {
 public:
  explicit Value(const Recipe& recipe) : target_every_(recipe.target_every) {}

  std::string_view needs_rules_for() const override { return "deepcubea"; }

  void shape(Architecture& network, EpisodeSource& /*episodes*/) const override {
    network.head = Head::value;
    network.outputs = 1;
  }

  void draw(const Episode& episode, std::int64_t step, Rng& rng, BatchBuilder& out) const override {
    // Values spread by one move per target update, so deeper states would have nothing to learn
    // from.
    const std::size_t depths = std::min<std::size_t>(episode.length(), 3 + step / target_every_);
    const std::size_t time = episode.length() - 1 - rng.below(depths);
    std::vector<Cost>& known = out.reals("known");
    episode.observe(time, out.rows("states"));
    known.push_back(episode.look_ahead(time, out.batch.children, out.reals("costs")));
    out.numbers("parents").resize(out.batch.children.count(), std::ssize(known) - 1);
  }

 private:
  int target_every_;
};

}  // namespace

std::unique_ptr<BatchSampler> value_sampler(const Recipe& recipe) {
  return std::make_unique<Value>(recipe);
}

}  // namespace crtr

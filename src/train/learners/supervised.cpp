#include <algorithm>

#include "train/learners/batch_sampler.h"

namespace crtr {
namespace {

int longest_episode(EpisodeSource& episodes, std::int64_t seed) {
  constexpr int kEpisodesDrawn = 200;
  Rng rng(seed);
  std::size_t longest = 0;
  for (int drawn = 0; drawn < kEpisodesDrawn; ++drawn)
    longest = std::max(longest, episodes.draw(0, rng)->length());
  return static_cast<int>(longest);
}

/// Each example is two states of an episode, in turn, and "gaps" has the steps between them.
class Supervised final : public BatchSampler {
 public:
  explicit Supervised(Recipe recipe) : recipe_(std::move(recipe)) {}

  void shape(Architecture& network, EpisodeSource& episodes) const override {
    network.head = Head::classifier;
    network.outputs = recipe_.bins > 0 ? recipe_.bins : longest_episode(episodes, recipe_.seed);
  }

  void draw(const Episode& episode, std::int64_t /*step*/, Rng& rng,
            BatchBuilder& out) const override {
    const std::size_t one = rng.below(episode.length());
    const std::size_t other =
        rng.chance(recipe_.goal_share) ? episode.length() - 1 : rng.below(episode.length());
    const auto [now, later] = std::minmax(one, other);
    episode.observe(now, out.rows("states"));
    episode.observe(later, out.rows("states"));
    out.numbers("gaps").push_back(
        std::min<std::int64_t>(static_cast<std::int64_t>(later - now), out.network.outputs - 1));
  }

 private:
  Recipe recipe_;
};

}  // namespace

std::unique_ptr<BatchSampler> supervised_sampler(const Recipe& recipe) {
  return std::make_unique<Supervised>(recipe);
}

}  // namespace crtr

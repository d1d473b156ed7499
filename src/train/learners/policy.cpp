#include "train/learners/lesson.h"

namespace crtr {
namespace {

/// Each example is a state, and "moves" has the move that was taken from it.
class Policy final : public Lesson {
 public:
  std::string_view needs_rules_for() const override { return "policy"; }

  void shape(Architecture& network, EpisodeSource& episodes) const override {
    network.head = Head::policy;
    network.outputs = episodes.move_count();
  }

  void draw(const Episode& episode, std::int64_t /*step*/, Rng& rng,
            BatchBuilder& out) const override {
    const std::size_t time = rng.below(episode.plan().size());
    episode.observe(time, out.rows("states"));
    out.numbers("moves").push_back(episode.plan()[time]);
  }
};

}  // namespace

std::unique_ptr<Lesson> policy_lesson(const Recipe& /*recipe*/) {
  return std::make_unique<Policy>();
}

}  // namespace crtr

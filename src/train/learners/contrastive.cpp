#include "train/learners/contrastive.h"

#include <algorithm>
#include <cmath>

#include "train/learners/batch_sampler.h"

namespace crtr {
namespace {

constexpr double kHoldUpShare = 0.5;

std::size_t draw_extra_negative(ExtraNegative kind, std::size_t length, std::size_t now, Rng& rng) {
  if (kind == ExtraNegative::first) return 0;
  if (kind == ExtraNegative::last) return length - 1;
  return rng.below(kind == ExtraNegative::earlier ? std::max<std::size_t>(now, 1) : length);
}

/// Each example is a state and its future, and perhaps an extra negative. For the losses on the
/// distance to the episode's end, "steps" has the two steps in turn, and "siblings" has
/// `most_siblings` numbers for each: its own siblings' rows, counted from 1, and then zeros.
/// Likewise "left" has the cost left at each step, and "extra_costs" what each sibling costs more.
/// For a correction, both are net of the baselines, which "baselines" has for each step. "gone" has
/// the share of its episode that lies before each.
class Contrastive final : public BatchSampler {
 public:
  explicit Contrastive(Recipe recipe) : recipe_(std::move(recipe)) {}

  std::string_view needs_rules_for() const override {
    return recipe_.siblings > 0 ? "the loss on siblings" : "";
  }

  void shape(Architecture& network, EpisodeSource& /*episodes*/) const override {
    network.head = Head::embedding;
  }

  std::vector<std::string> parts() const override {
    return {"states", "futures", "extras", "siblings", "ends"};
  }

  void begin(const Episode& episode, BatchBuilder& out) const override {
    if (recipe_.uses_goal()) episode.observe(episode.length() - 1, out.rows("ends"));
  }

  void draw(const Episode& episode, std::int64_t /*step*/, Rng& rng,
            BatchBuilder& out) const override {
    auto [now, later] = draw_pair(episode.length(), recipe_, rng);
    // The baseline gets most steps right, so a correction has most to learn where search stalled.
    if (recipe_.corrects && rng.chance(kHoldUpShare)) {
      const std::size_t gap = later - now;
      now = std::min(episode.draw_hold_up(rng).value_or(now), episode.length() - 2);
      later = std::min(now + gap, episode.length() - 1);
    }
    episode.observe(now, out.rows("states"));
    episode.observe(later, out.rows("futures"));
    for (const std::size_t time : {now, later}) {
      if (recipe_.ranking > 0) out.numbers("steps").push_back(static_cast<std::int64_t>(time));
      if (recipe_.ranking > 0 && recipe_.corrects)
        out.reals("baselines").push_back(episode.baseline(time));
      if (recipe_.spacing > 0)
        out.reals("left").push_back(episode.cost_left(time) - episode.baseline(time));
      if (recipe_.timing > 0)
        out.reals("gone").push_back(1 - episode.cost_left(time) / episode.cost_left(0));
      if (recipe_.siblings > 0) add_siblings(episode, time, rng, out);
    }
    if (recipe_.extra_negative == ExtraNegative::none) return;
    episode.observe(draw_extra_negative(recipe_.extra_negative, episode.length(), now, rng),
                    out.rows("extras"));
  }

 private:
  void add_siblings(const Episode& episode, std::size_t time, Rng& rng, BatchBuilder& out) const {
    Observations& siblings = out.rows("siblings");
    std::vector<std::int64_t>& numbers = out.numbers("siblings");
    std::vector<double>& extra_costs = out.reals("extra_costs");
    std::size_t number = siblings.count();
    episode.add_siblings(time, recipe_.most_siblings, rng, siblings, extra_costs);
    extra_costs.resize(numbers.size() + recipe_.most_siblings);
    for (int place = 0; place < recipe_.most_siblings; ++place)
      numbers.push_back(number < siblings.count() ? static_cast<std::int64_t>(++number) : 0);
  }

  Recipe recipe_;
};

}  // namespace

Pair draw_pair(std::size_t length, const Recipe& recipe, Rng& rng) {
  const std::size_t now = rng.below(length - recipe.min_gap);
  if (rng.chance(recipe.goal_share)) return {now, length - 1};
  const auto room = static_cast<double>(length - 1 - now - recipe.min_gap);
  const double mass =
      recipe.gap_rule == GapRule::clip ? 1 : 1 - std::pow(recipe.discount, room + 1);
  const double more = std::log1p(-mass * rng.uniform()) / std::log(recipe.discount);
  return {now, now + recipe.min_gap + static_cast<std::size_t>(std::min(more, room))};
}

std::unique_ptr<BatchSampler> contrastive_sampler(const Recipe& recipe) {
  return std::make_unique<Contrastive>(recipe);
}

}  // namespace crtr

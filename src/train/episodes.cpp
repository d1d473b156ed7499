#include "train/episodes.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/fail.h"
#include "core/watch.h"
#include "train/plan_episode.h"
#include "train/stage_episode.h"

namespace crtr {
namespace {

/// A pool that is fed starts this small, so that the first steps do not wait for the generator.
constexpr std::uint64_t kStartingPool = 256;

/// Trajectory n is a function of the seed and n, and a step draws from a window of numbers that
/// slides as training goes on. The pool only caches them, so a resumed run needs no copy of it.
class GeneratedEpisodes final : public EpisodeSource {
 public:
  GeneratedEpisodes(const Domain& domain, Recipe recipe, std::span<const Demonstration> given)
      : domain_(domain), recipe_(std::move(recipe)), given_(given) {
    Rng rng(recipe_.seed, Stream::training);
    const bool only_given = !given.empty() && recipe_.given_share >= 1;
    const Demonstration example = only_given ? given[0] : domain_.demonstrate(rng);
    example_ = example.problem;
    layout_ = domain_.layout(example.problem);
    move_count_ = domain_.move_count(example.problem);
    cost_unit_ = usual_cost(domain, example);
    if (recipe_.decoys > 0 && recipe_.siblings > 0) {
      std::optional<Permutations> puzzle = domain.permutations(example_);
      if (!puzzle) fail("decoys need a puzzle whose moves are permutations");
      decoys_ = std::make_unique<method::Decoys>(std::move(*puzzle), rng);
    }
    for (std::size_t index = 0; index < given.size(); ++index) {
      check_stop();
      within(fmt::format("given demonstration {}", index + 1), [&] {
        const auto& [problem, plan] = given[index];
        check(given[index]);
        if (!domain.is_goal(problem, end_of(domain, problem, plan)))
          fail("its plan does not reach the goal");
      });
    }
  }

  Layout layout() const override { return layout_; }
  int move_count() const override { return move_count_; }

  std::shared_ptr<const Episode> draw(std::int64_t step, Rng& rng) override {
    if (!given_.empty() && rng.chance(recipe_.given_share))
      return episode_of(given_[rng.below(given_.size())]);
    if (recipe_.pool == 0) return make(rng.next());
    const std::uint64_t size = recipe_.pool;
    const auto added = static_cast<std::uint64_t>(recipe_.fresh * static_cast<double>(step));
    const std::uint64_t end = recipe_.fresh > 0 ? kStartingPool + added : size;
    const std::uint64_t begin = end - std::min(end, size);
    const std::uint64_t number = begin + rng.below(end - begin);
    std::unique_lock lock(mutex_);
    pool_.erase(pool_.begin(), pool_.lower_bound(begin));
    if (const auto kept = pool_.find(number); kept != pool_.end()) return kept->second;
    lock.unlock();
    std::shared_ptr<const Episode> episode = make(number);
    lock.lock();
    return pool_[number] = std::move(episode);
  }

  bool serves_threads() const override { return true; }

 private:
  std::shared_ptr<const Episode> make(std::uint64_t number) const {
    Rng rng(recipe_.seed, Stream::training, number);
    if (recipe_.search == Algorithm::stages)
      return stage_episode(domain_, example_, recipe_.practice_width, rng);
    Demonstration demonstration = domain_.demonstrate(rng);
    check(demonstration);
    return episode_of(std::move(demonstration));
  }

  void check(const Demonstration& demonstration) const {
    if (demonstration.plan.empty()) fail("a demonstration needs at least one move");
    if (domain_.layout(demonstration.problem) != layout_)
      fail("demonstrations must all have the same layout");
  }

  std::shared_ptr<const Episode> episode_of(Demonstration demonstration) const {
    return std::make_shared<PlanEpisode>(domain_, domain_, std::move(demonstration), recipe_,
                                         cost_unit_, std::vector<Rival>(), decoys_.get());
  }

  const Domain& domain_;
  Recipe recipe_;
  std::span<const Demonstration> given_;
  Problem example_;
  Layout layout_;
  int move_count_ = 0;
  double cost_unit_ = 1;
  std::unique_ptr<const method::Decoys> decoys_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::shared_ptr<const Episode>> pool_;
};

class StoredEpisode final : public Episode {
 public:
  StoredEpisode(const Dataset& data, std::size_t episode) : data_(data), episode_(episode) {}

  std::size_t length() const override { return data_.length(episode_); }
  void observe(std::size_t time, Observations& out) const override {
    data_.read(episode_, time, 1, out);
  }

 private:
  const Dataset& data_;
  std::size_t episode_;
};

class StoredEpisodes final : public EpisodeSource {
 public:
  explicit StoredEpisodes(Dataset data) : data_(std::move(data)) {}

  Layout layout() const override { return data_.layout(); }
  std::shared_ptr<const Episode> draw(std::int64_t /*step*/, Rng& rng) override {
    return std::make_shared<StoredEpisode>(data_, rng.below(data_.count()));
  }

 private:
  Dataset data_;
};

}  // namespace

Cost Episode::look_ahead(std::size_t /*time*/, Observations& /*out*/,
                         std::vector<Cost>& /*costs*/) const {
  fail("value iteration needs a domain's rules, which trajectories alone do not give");
}

void Episode::add_siblings(std::size_t /*time*/, int /*most*/, Rng& /*rng*/, Observations& /*out*/,
                           std::vector<double>& /*extra_costs*/) const {
  fail("siblings need a domain's rules, which trajectories alone do not give");
}

const Plan& Episode::plan() const {
  fail("a policy needs moves, which trajectories alone do not give");
}

int EpisodeSource::move_count() const {
  fail("a policy needs moves, which trajectories alone do not give");
}

std::unique_ptr<EpisodeSource> generated_episodes(const Domain& domain, const Recipe& recipe,
                                                  std::span<const Demonstration> given) {
  return std::make_unique<GeneratedEpisodes>(domain, recipe, given);
}

std::unique_ptr<EpisodeSource> stored_episodes(Dataset data) {
  return std::make_unique<StoredEpisodes>(std::move(data));
}

}  // namespace crtr

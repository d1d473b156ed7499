#include "train/episodes.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/fail.h"

namespace crtr {
namespace {

/// A pool that is fed starts this small, so that the first steps do not wait for the generator.
constexpr std::uint64_t kStartingPool = 256;

/// Keeps states rather than observations, which are many times larger.
class GeneratedEpisode final : public Episode {
 public:
  GeneratedEpisode(const Domain& domain, Demonstration demonstration, bool append_goal)
      : domain_(domain),
        problem_(std::move(demonstration.problem)),
        plan_(std::move(demonstration.plan)),
        moves_(plan_.size()) {
    const std::size_t size = problem_.start.size();
    states_ = problem_.start;
    states_.resize((moves_ + 1) * size);
    for (std::size_t time = 0; time < moves_; ++time) {
      if (plan_[time] >= domain.move_count(problem_) ||
          !domain.apply(problem_, state(time), plan_[time], {&states_[(time + 1) * size], size})) {
        fail("move {} of a demonstration is illegal", time + 1);
      }
    }
    if (!append_goal) return;
    std::vector<Cell> last(domain.layout(problem_).size());
    std::vector<Cell> goal(last.size());
    domain.encode(problem_, state(moves_), last);
    domain.encode_goal(problem_, goal);
    ends_with_goal_ = last != goal;
  }

  std::size_t length() const override { return moves_ + (ends_with_goal_ ? 2 : 1); }

  void observe(std::size_t time, Observations& out) const override {
    if (time > moves_) return domain_.encode_goal(problem_, out.add_cells());
    domain_.encode(problem_, state(time), out.add_cells());
  }

  int look_ahead(std::size_t time, Observations& out) const override {
    if (time > moves_ || domain_.is_goal(problem_, state(time))) return 0;
    const std::size_t before = out.cells.size();
    State child = problem_.start;
    for (int move = 0; move < domain_.move_count(problem_); ++move) {
      if (!domain_.apply(problem_, state(time), move, child)) continue;
      if (domain_.is_goal(problem_, child)) {
        out.cells.resize(before);
        return 1;
      }
      domain_.encode(problem_, child, out.add_cells());
    }
    return -1;
  }

  void add_siblings(std::size_t time, int most, Rng& rng, Observations& out) const override {
    if (time == 0 || time > moves_) return;
    Plan moves(domain_.move_count(problem_));
    std::iota(moves.begin(), moves.end(), 0);
    rng.shuffle(moves);
    State child = problem_.start;
    for (const Move move : moves) {
      if (!domain_.apply(problem_, state(time - 1), move, child)) continue;
      // Search never has to choose the way back, as it has been there.
      const bool back = time > 1 && std::ranges::equal(child, state(time - 2));
      if (back || std::ranges::equal(child, state(time)) || domain_.is_goal(problem_, child))
        continue;
      domain_.encode(problem_, child, out.add_cells());
      if (--most == 0) return;
    }
  }

  const Plan& plan() const override { return plan_; }

 private:
  StateView state(std::size_t time) const {
    return StateView(states_).subspan(time * problem_.start.size(), problem_.start.size());
  }

  const Domain& domain_;
  Problem problem_;
  Plan plan_;
  std::size_t moves_;
  std::vector<std::uint8_t> states_;
  bool ends_with_goal_ = false;
};

/// Trajectory n is a function of the seed and n, and a step draws from a window of numbers that
/// slides as training goes on. The pool only caches them, so a resumed run needs no copy of it.
class GeneratedEpisodes final : public EpisodeSource {
 public:
  GeneratedEpisodes(const Domain& domain, Recipe recipe)
      : domain_(domain), recipe_(std::move(recipe)) {
    Rng rng(recipe_.seed, Stream::training);
    layout_ = domain_.layout(domain_.demonstrate(rng).problem);
  }

  Layout layout() const override { return layout_; }

  std::shared_ptr<const Episode> draw(std::int64_t step, Rng& rng) override {
    if (recipe_.pool == 0) return make(rng.next());
    const std::uint64_t size = recipe_.pool;
    const auto added = static_cast<std::uint64_t>(recipe_.fresh * static_cast<double>(step));
    const std::uint64_t end = recipe_.fresh > 0 ? kStartingPool + added : size;
    const std::uint64_t begin = end - std::min(end, size);
    pool_.erase(pool_.begin(), pool_.lower_bound(begin));
    const std::uint64_t number = begin + rng.below(end - begin);
    std::shared_ptr<const Episode>& episode = pool_[number];
    if (!episode) episode = make(number);
    return episode;
  }

 private:
  std::shared_ptr<const Episode> make(std::uint64_t number) const {
    Rng rng(recipe_.seed, Stream::training, number);
    Demonstration demonstration = domain_.demonstrate(rng);
    if (demonstration.plan.empty()) fail("a demonstration needs at least one move");
    if (domain_.layout(demonstration.problem) != layout_)
      fail("demonstrations must all have the same layout");
    return std::make_shared<GeneratedEpisode>(domain_, std::move(demonstration),
                                              recipe_.append_goal);
  }

  const Domain& domain_;
  Recipe recipe_;
  Layout layout_;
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

int Episode::look_ahead(std::size_t /*time*/, Observations& /*out*/) const {
  fail("value iteration needs a domain's rules, which trajectories alone do not give");
}

void Episode::add_siblings(std::size_t /*time*/, int /*most*/, Rng& /*rng*/,
                           Observations& /*out*/) const {
  fail("siblings need a domain's rules, which trajectories alone do not give");
}

const Plan& Episode::plan() const {
  fail("a policy needs moves, which trajectories alone do not give");
}

std::unique_ptr<EpisodeSource> generated_episodes(const Domain& domain, const Recipe& recipe) {
  return std::make_unique<GeneratedEpisodes>(domain, recipe);
}

std::unique_ptr<EpisodeSource> stored_episodes(Dataset data) {
  return std::make_unique<StoredEpisodes>(std::move(data));
}

}  // namespace crtr

#include "search/anytime/anytime_search.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "core/costs.h"
#include "core/fail.h"
#include "core/watch.h"
#include "search/anytime/ladder.h"
#include "search/anytime/lane.h"
#include "search/anytime/lanes.h"

namespace crtr {
namespace {

/// Where moves can be undone, a narrow beam may wander for ever.
constexpr std::size_t kFirstMostMoves = 256;
constexpr std::size_t kWidestPass = 1 << 24;
constexpr double kShareOfMemory = 0.4;
/// Work is counted in moves that were rated. The lanes meet after about so much each.
constexpr std::int64_t kWorkPerRound = 60'000;
constexpr std::int64_t kPartsPerRound = 24;
/// The work on a domain's own parts, for each unit on the whole.
constexpr std::int64_t kWorkOnOwnParts = 4;
/// So that a part that is taken again is not searched in just the same way.
constexpr double kNoiseInParts = 0.3;

class AnytimeSearch {
 public:
  AnytimeSearch(Attempt& attempt, Heuristic& heuristic)
      : attempt_(attempt),
        settings_(attempt.settings()),
        expander_(attempt.guidance().expander(attempt.problem())),
        rng_(settings_.seed),
        width_(std::max(1, settings_.width)) {
    if (!expander_) fail("this domain has no expander for the anytime search");
    lanes_.emplace_back(attempt, heuristic);
    const bool is_shared = settings_.width == 0 && attempt.rules().serves_threads();
    while (is_shared && std::ssize(lanes_) < attempt.crew().threads)
      lanes_.emplace_back(attempt, *heuristics_.emplace_back(attempt.crew().make_heuristic()));
    if (expander_->revisits()) most_moves_ = kFirstMostMoves;
  }

  void run() {
    while (!current_) {
      if (nodes_left() <= 0) return attempt_.end(Status::gave_up, kOutOfNodes);
      search_whole();
      if (floor_ == kNoPlan && !current_)
        return attempt_.end(Status::unsolvable, "every state was tried, and none is a goal");
    }
    if (settings_.width == 0) improve();
    if (!is_cheaper(floor_, attempt_.cost())) attempt_.call_optimal();
  }

 private:
  void improve() {
    has_own_parts_ =
        attempt_.guidance().part(attempt_.problem(), current_->plan, 1, rng_).has_value();
    while (is_cheaper(floor_, attempt_.cost()) && nodes_left() >= std::ssize(lanes_)) {
      if (work_ - work_on_wholes_ > work_on_wholes_ * (has_own_parts_ ? kWorkOnOwnParts : 1))
        search_whole();
      else
        search_parts();
    }
  }

  std::int64_t nodes_left() const { return settings_.budget - nodes_; }

  PassSettings pass_settings(std::size_t width, Rng& rng) const {
    return {.width = width,
            .limit = current_ ? current_->cost : kNoPlan,
            .weight = settings_.weight,
            .retention = settings_.retention,
            .unit = unit_,
            .noise = settings_.noise,
            .seed = rng.next(),
            .most_moves = most_moves_,
            .most_nodes = std::max<std::int64_t>(1, nodes_left() / std::ssize(lanes_))};
  }

  /// Each lane takes another weight. Every other round sees the problem another way, if there is
  /// one.
  void search_whole() {
    constexpr double kShade = 1.4;
    const std::uint64_t seed = rng_.next();
    std::vector<Pass> passes(lanes_.size());
    std::vector<std::int64_t> efforts(lanes_.size());
    run_round([&](Lane& lane, std::size_t number) {
      Rng rng(seed, Stream::validation, number);
      PassSettings own = pass_settings(width_, rng);
      const std::size_t shades = (number + 1) / 2;
      own.weight *= std::pow(number % 2 == 1 ? kShade : 1 / kShade, shades);
      passes[number] = has_own_parts_ && wholes_ % 2 == 1
                           ? lane.search_part(*current_, current_->plan.size(), own, false)
                           : lane.search(*expander_, own);
      lane.plan = passes[number].found ? passes[number].found : current_;
      efforts[number] = lane.work().effort();
      // A pass may run out of states long before the others do.
      if (current_ && lanes_.size() > 1)
        take_parts(lane, number, seed, work_ / 2 / std::ssize(lanes_));
    });
    ++wholes_;
    work_on_wholes_ += std::reduce(efforts.begin(), efforts.end());
    learn_from(passes);
  }

  void learn_from(std::span<const Pass> passes) {
    if (unit_ == 0 && current_) {
      unit_ = passes[0].unit > 0 ? passes[0].unit
                                 : current_->cost / static_cast<double>(current_->plan.size());
    }
    double bytes = 0;
    for (const Pass& pass : passes) {
      floor_ = std::max(floor_, pass.floor);
      bytes += static_cast<double>(pass.bytes);
    }
    if (std::ranges::any_of(passes, &Pass::too_long)) most_moves_ += most_moves_ / 2;
    if (2 * bytes < kShareOfMemory * settings_.memory_mb * 1e6 && width_ < kWidestPass) width_ *= 2;
  }

  void search_parts() {
    const std::uint64_t seed = rng_.next();
    // A lane waits for the others' last parts, so a round must have many.
    const std::int64_t usual = std::max(kWorkPerRound, kPartsPerRound * work_per_part_);
    const std::int64_t quota = std::clamp<std::int64_t>(work_ / 4 / std::ssize(lanes_), 1, usual);
    run_round([&](Lane& lane, std::size_t number) {
      lane.plan = current_;
      const std::int64_t parts = take_parts(lane, number, seed, quota);
      if (number == 0 && lanes_.size() > 1 && parts > 0)
        work_per_part_ = lane.work().effort() / parts;
    });
  }

  /// Goes on from the lane's plan until its effort in this round comes to `quota`. It also takes a
  /// plan that is only as cheap, since that opens other parts. Returns how many it searched.
  std::int64_t take_parts(Lane& lane, std::size_t number, std::uint64_t seed,
                          std::int64_t quota) const {
    Rng rng(seed, Stream::general, number);
    Rng alike(seed, Stream::batches);
    std::int64_t parts = 0;
    for (; lane.work().effort() < quota; ++parts) {
      const std::size_t length = lane.plan->plan.size();
      const Rung rung =
          has_own_parts_ ? ladder_.draw(length, alike) : draw_ending(length, width_, rng);
      PassSettings own = pass_settings(rung.width, rng);
      own.most_nodes -= lane.work().nodes;
      if (own.most_nodes <= 0) break;
      own.noise += kNoiseInParts;
      own.weight *= rung.weight;
      if (Pass pass = lane.search_part(*lane.plan, rung.size, own, true); pass.found)
        lane.plan = std::move(pass.found);
      lane.covered += rung.size;
    }
    return parts;
  }

  /// Whatever the lanes have found is kept, even if they are stopped.
  void run_round(const std::function<void(Lane&, std::size_t)>& work) {
    try {
      in_lanes(lanes_.size(), [&](std::size_t lane) { work(lanes_[lane], lane); });
    } catch (const Stopped&) {
      const Unwatched even_after_a_stop;
      merge();
      throw;
    }
    merge();
    check_stop();
  }

  /// Goes on from the best lane's plan, with the gains of the others where they still fit.
  void merge() {
    const auto cost_of = [](const Lane& lane) { return lane.plan ? lane.plan->cost : kNoPlan; };
    Lane& best = *std::ranges::min_element(lanes_, {}, cost_of);
    std::optional<PricedPlan> plan = std::move(best.plan);
    best.gains.clear();
    std::size_t covered = 0;
    for (Lane& lane : lanes_) {
      for (const Lane::Gain& gain : std::exchange(lane.gains, {})) {
        auto joined = plan ? gain.part.splice(plan->plan, gain.plan) : std::nullopt;
        if (joined && !is_cheaper(plan->cost, joined->cost)) plan = std::move(joined);
      }
      lane.plan.reset();
      const Work work = std::exchange(lane.work(), {});
      attempt_.add({.nodes = work.nodes, .expanded = work.expanded, .evaluated = work.evaluated});
      nodes_ += work.nodes;
      work_ += work.effort();
      covered += std::exchange(lane.covered, 0);
    }
    if (!plan) return;
    const bool gained = !attempt_.has_plan() || is_cheaper(plan->cost, attempt_.cost());
    if (gained) attempt_.offer(plan->plan);
    ladder_.note(covered, plan->plan.size(), gained);
    current_ = std::move(plan);
  }

  Attempt& attempt_;
  const SearchSettings& settings_;
  std::unique_ptr<Expander> expander_;
  std::vector<std::unique_ptr<Heuristic>> heuristics_;
  std::deque<Lane> lanes_;
  Rng rng_;

  std::optional<PricedPlan> current_;  ///< As cheap as the best.
  Cost floor_ = 0;                     ///< No plan costs less than this and than the best.
  Cost unit_ = 0;
  std::int64_t nodes_ = 0, work_ = 0, work_on_wholes_ = 0, work_per_part_ = 0;
  std::size_t wholes_ = 0;
  std::size_t width_;
  std::size_t most_moves_ = SIZE_MAX;
  bool has_own_parts_ = false;
  Ladder ladder_;
};

}  // namespace

void search_any_time(Attempt& attempt, Heuristic& heuristic, const Score& /*score*/) {
  AnytimeSearch(attempt, heuristic).run();
}

}  // namespace crtr

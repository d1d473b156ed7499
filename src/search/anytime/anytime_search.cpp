#include "search/anytime/anytime_search.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <deque>

#include "core/costs.h"
#include "core/fail.h"
#include "core/watch.h"
#include "search/anytime/knob.h"
#include "search/anytime/lane.h"
#include "search/anytime/lanes.h"

namespace crtr {
namespace {

/// Where states recur, a narrow beam may wander for ever.
constexpr std::size_t kFirstMostMoves = 256;
constexpr double kShareOfMemory = 0.4;
constexpr std::int64_t kWorkPerRound = 50'000;

class AnytimeSearch {
 public:
  AnytimeSearch(Attempt& attempt, Heuristic& heuristic)
      : attempt_(attempt),
        settings_(attempt.settings()),
        expander_(attempt.guidance().expander(attempt.problem())),
        rng_(settings_.seed) {
    if (!expander_) fail("this domain has no expander for the anytime search");
    lanes_.emplace_back(attempt, heuristic);
    const bool is_shared = settings_.width == 0 && attempt.rules().serves_threads();
    while (is_shared && std::ssize(lanes_) < attempt.crew().threads)
      lanes_.emplace_back(attempt, *heuristics_.emplace_back(attempt.crew().make_heuristic()));
    if (expander_->revisits()) most_moves_ = kFirstMostMoves;
    width_ = std::max(1, settings_.width);
  }

  void run() {
    while (!current_) {
      search_whole();
      if (floor_ == kNoPlan && !current_)
        return attempt_.end(Status::unsolvable, "every state was tried, and none is a goal");
      if (!current_ && nodes_left() <= 0) return attempt_.end(Status::gave_up, kOutOfNodes);
    }
    static const double ratio = knob("RATIO", 1), first = knob("FIRST", 1);
    while (settings_.width == 0 && goes_on()) {
      if (width_ < first || work_on_wholes_ * ratio < work_ - work_on_wholes_ || ratio == 0)
        search_whole();
      else
        search_parts();
    }
  }

 private:
  std::int64_t nodes_left() const { return settings_.budget - nodes_; }
  bool goes_on() const { return nodes_left() >= std::ssize(lanes_) && is_cheaper(floor_, attempt_.cost()); }

  PassSettings pass_settings(std::size_t width, Rng& rng) const {
    return {.width = width,
            .weight = settings_.weight,
            .retention = knob("RET", settings_.retention),
            .unit = unit_,
            .noise = settings_.noise,
            .seed = rng.next(),
            .most_moves = most_moves_,
            .most_nodes = std::max<std::int64_t>(1, nodes_left() / std::ssize(lanes_))};
  }

  /// Each lane takes another view of the problem, or another weight.
  void search_whole() {
    static const double growth = knob("GROWTH", 2), capped = knob("CAPPED", 1),
                        views = knob("VIEWS", 2);
    const std::int64_t before = work_;
    std::vector<Pass> passes(lanes_.size());
    std::vector<PassSettings> settings;
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane)
      settings.push_back(pass_settings(static_cast<std::size_t>(width_), rng_));
    const auto is_own_view = [&](std::size_t lane) {
      return !current_ || (wholes_ + lane) % static_cast<int>(views) == 0;
    };
    run_round([&](Lane& lane, std::size_t number) {
      PassSettings& own = settings[number];
      const double shade = number % 2 == 1 ? 1 : -1;
      own.weight *= std::pow(1.4, shade * static_cast<double>((number + 1) / 2));
      if (is_own_view(number)) {
        own.limit = current_ && capped > 0 ? attempt_.cost() : kNoPlan;
        passes[number] = lane.search(*expander_, own);
      } else {
        own.limit = capped > 0 ? -1 : kNoPlan;
        passes[number] = lane.search_part(*current_, SIZE_MAX / 4, own);
        passes[number].floor = 0;
      }
      lane.plan = passes[number].found;
      lane.gains.clear();
      static const bool talk = knob("TALK", 0) > 0;
      if (talk) std::fprintf(stderr, "%.3f whole w%.0f -> %.0f (best %.0f)\n", attempt_.seconds(), width_, lane.plan ? lane.plan->cost : -1, attempt_.cost());
    });
    wholes_ += lanes_.size();
    work_on_wholes_ += work_ - before;
    const Pass& own = passes[0];
    if (unit_ == 0 && current_)
      unit_ = own.unit > 0 ? own.unit : current_->cost / static_cast<double>(current_->plan.size());
    for (const Pass& pass : passes) floor_ = std::max(floor_, pass.floor);
    if (current_ && !is_cheaper(floor_, attempt_.cost())) attempt_.call_optimal();
    if (own.too_long) most_moves_ += most_moves_ / 2;
    const double room = kShareOfMemory * settings_.memory_mb * 1e6 / static_cast<double>(lanes_.size());
    if (growth * static_cast<double>(own.bytes) < room) width_ *= growth;
  }

  void search_parts() {
    static const double size0 = knob("SIZE", 40), width0 = knob("WIDTH", 8),
                        size_growth = knob("SIZEG", 1.3), width_growth = knob("WIDTHG", 1.5),
                        patience = knob("PATIENCE", 4), slack = knob("SLACK", 0),
                        noise = knob("NOISE", 0.3), weight = knob("PWEIGHT", 1),
                        jitter = knob("JITTER", 1.5), top = knob("TOP", 100);
    const auto length = static_cast<double>(current_->plan.size());
    const double size = std::min(length, size0 * std::pow(size_growth, level_));
    const double width = width0 * std::pow(width_growth, level_);
    const std::uint64_t seed = rng_.next();
    const std::int64_t parts_before = lanes_[0].parts;
    const Cost before = attempt_.cost();
    const std::int64_t quota = std::min(kWorkPerRound, work_ / 8 / std::ssize(lanes_));
    run_round([&](Lane& lane, std::size_t number) {
      Rng rng(seed, Stream::general, number);
      lane.plan = current_;
      std::int64_t extra = 0;
      do {
        PassSettings own = pass_settings(static_cast<std::size_t>(width), rng);
        own.most_nodes -= lane.work().nodes;
        if (own.most_nodes <= 0) return;
        own.limit = slack > 0 ? -slack * std::log(1 - rng.uniform()) : slack;
        own.noise += noise;
        own.weight *= weight;
        const double own_size = std::min(length - 1, size * std::pow(jitter, 2 * rng.uniform() - 1));
        Pass pass = lane.search_part(*lane.plan, static_cast<std::size_t>(own_size), own);
        if (pass.found) lane.plan = std::move(pass.found);
        if (is_cheaper(lane.plan->cost, attempt_.cost()) && slack > 0) return;
        extra += static_cast<std::int64_t>(length / 8 + own_size * 4);
      } while (lane.work().evaluated + extra < quota);
    });
    covered_ += static_cast<double>(lanes_[0].parts - parts_before) * size / length *
                static_cast<double>(lanes_.size());
    static const bool talk = knob("TALK", 0) > 0;
    if (is_cheaper(attempt_.cost(), before)) {
      covered_ = 0;
      if (talk) std::fprintf(stderr, "%.3f   level %d -> %.0f\n", attempt_.seconds(), level_, attempt_.cost());
    }
    if (covered_ < patience) return;
    covered_ = 0;
    level_ = size < length && level_ < top ? level_ + 1 : 0;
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
  }

  /// Goes on from the best lane's plan, with the gains of the others where they still fit.
  void merge() {
    const auto cost_of = [](const Lane& lane) { return lane.plan ? lane.plan->cost : kNoPlan; };
    Lane& best = *std::ranges::min_element(lanes_, {}, cost_of);
    std::optional<PricedPlan> plan = std::move(best.plan);
    best.gains.clear();
    for (Lane& lane : lanes_) {
      for (const Lane::Gain& gain : std::exchange(lane.gains, {})) {
        if (!plan) break;
        auto joined = gain.part.splice(plan->plan, gain.plan);
        if (joined && !is_cheaper(plan->cost, joined->cost)) plan = std::move(joined);
      }
      lane.plan.reset();
      const Work work = std::exchange(lane.work(), {});
      attempt_.add({.nodes = work.nodes, .expanded = work.expanded, .evaluated = work.evaluated});
      nodes_ += work.nodes;
      work_ += work.evaluated + 8;
    }
    if (!plan) return;
    if (!attempt_.has_plan() || is_cheaper(plan->cost, attempt_.cost())) attempt_.offer(plan->plan);
    check_stop();
    current_ = std::move(plan);
  }

  Attempt& attempt_;
  const SearchSettings& settings_;
  std::unique_ptr<Expander> expander_;
  std::vector<std::unique_ptr<Heuristic>> heuristics_;
  std::deque<Lane> lanes_;
  Rng rng_;

  std::optional<PricedPlan> current_;
  Cost floor_ = 0;
  Cost unit_ = 0;
  std::int64_t nodes_ = 0, work_ = 0, work_on_wholes_ = 0;
  std::size_t wholes_ = 0;
  double width_ = 1;
  std::size_t most_moves_ = SIZE_MAX;
  int level_ = 0;
  double covered_ = 0;
};

}  // namespace

void search_any_time(Attempt& attempt, Heuristic& heuristic, const Score& /*score*/) {
  AnytimeSearch(attempt, heuristic).run();
}

}  // namespace crtr

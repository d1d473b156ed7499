// The waves of a SelfTeacher where a plan is soon found, and what matters is its cost.
#include <algorithm>
#include <cmath>

#include "core/costs.h"
#include "core/watch.h"
#include "crtr/estimator.h"
#include "search/anytime/parts.h"
#include "train/teaching/wave.h"

namespace crtr {
namespace {

/// Each exercise is solved with the weight's logarithm so much higher, and so much lower.
constexpr double kTrialStep = 0.4;
/// In the weight's logarithm, for one vote: at first, and in the long run.
constexpr double kFirstWeightStep = 0.08;
constexpr double kLeastWeightStep = 0.003;
constexpr std::size_t kCostWaveSize = 16;

}  // namespace

SelfTeacher::Wave SelfTeacher::next_wave_by_cost() const {
  // Those that it generated for itself are no better to learn from than fresh ones.
  const double share = has_given_instances_ ? recipe_.instance_share : 0;
  const bool all_tried = std::ranges::all_of(
      usable_, [&](std::size_t index) { return known_.records[index].effort > 0; });
  Rng rng(recipe_.seed, Stream::general, known_.waves);
  Wave wave{.kind = Practice::generated, .size = kCostWaveSize, .budget = recipe_.practice_budget};
  if (all_tried && !rng.chance(share)) {
    if (!known_.examples.empty() && (!generates_ || rng.chance(recipe_.part_share)))
      wave.kind = Practice::near_plan;
    if (generates_ || wave.kind != Practice::generated) return wave;
  }
  wave = wave_of_instances();
  wave.size = std::min(wave.size, kCostWaveSize);
  wave.instances.resize(wave.size);
  return wave;
}

/// A part of a recent plan. The domain's own parts are what the search will meet. Any other is
/// entered by a few moves at random, since the plan's own end would teach nothing new.
std::optional<Exercise> SelfTeacher::part_to_practise(Rng& rng) const {
  constexpr double kFewestMoves = 16;
  constexpr int kMostStrayMoves = 3;
  const auto& [problem, plan] = known_.examples[rng.below(known_.examples.size())].demonstration;
  const auto length = static_cast<double>(plan.size());
  const double least = std::min(kFewestMoves, length / 2);
  const auto size = static_cast<std::size_t>(least * std::pow(length / least, rng.uniform()));
  if (auto own = domain_.part(problem, plan, size, rng)) return Exercise{std::move(own->problem)};
  std::optional<Part> end = part_of_plan(domain_, domain_, problem, plan,
                                         plan.size() - rng.below(plan.size() / 2 + 1), rng);
  if (!end) return std::nullopt;
  wander(domain_, end->problem, rng.between(1, kMostStrayMoves), rng);
  return Exercise{std::move(end->problem)};
}

/// The cheaper of two searches is the one to learn from, and votes for its weight.
void SelfTeacher::solve_by_cost(std::span<const Instance> problems, const Wave& wave,
                                const Round& round, const OnSolved& on_solved) const {
  const bool has_learnt = round.model.learner != kNoLearner;
  const auto solver = [&](double step, std::uint64_t turn) {
    const SearchSettings search = fitted({}, step);
    return Solver(domain_, round.model,
                  {.budget = wave.budget,
                   .width = recipe_.practice_width,
                   .weight = search.weight,
                   .threads = round.threads,
                   .retention = search.retention,
                   .noise = recipe_.practice_noise,
                   .seed = Rng(recipe_.seed, Stream::general, known_.waves, turn).next()});
  };
  Solver lower = solver(-kTrialStep, 1);
  Solver higher = solver(kTrialStep, 2);
  const std::unique_ptr<Heuristic> policy =
      has_learnt && recipe_.learner == Learner::crtr
          ? model_heuristic(domain_, round.model, Precision::fp32)()
          : nullptr;
  const auto cost_of = [](const Result& result) {
    return result.status == Status::solved ? result.cost : kNoPlan;
  };
  // A few at a time, so that a round that is cut short keeps what it has done.
  for (std::size_t first = 0; first < problems.size();) {
    const auto few =
        problems.subspan(first, std::min<std::size_t>(2 * round.threads, problems.size() - first));
    std::vector<Result> lows = lower.solve(few);
    std::vector<Result> highs = higher.solve(few);
    for (std::size_t i = 0; i < few.size(); ++i, ++first) {
      const int vote = static_cast<int>(is_cheaper(cost_of(highs[i]), cost_of(lows[i]))) -
                       static_cast<int>(is_cheaper(cost_of(lows[i]), cost_of(highs[i])));
      Result& best = vote > 0 ? highs[i] : lows[i];
      best.nodes = lows[i].nodes + highs[i].nodes;
      best.evaluated = lows[i].evaluated + highs[i].evaluated;
      std::vector<Cousin> cousins;
      if (policy && !best.plan.empty())
        cousins = cousins_of(few[i].problem, best, *policy, best.evaluated);
      on_solved(first, best, has_learnt ? vote : 0, std::move(cousins));
    }
  }
}

std::vector<Cousin> SelfTeacher::cousins_of(const Problem& problem, const Result& result,
                                            Heuristic& policy, std::int64_t& evaluated) const {
  constexpr std::size_t kDepths = 6;
  constexpr double kNoise = 1;
  Rng rng(recipe_.seed + lasting_hash(problem.context), Stream::training, known_.waves);
  std::vector<std::size_t> depths(kDepths);
  for (std::size_t& depth : depths) depth = rng.below(result.plan.size());
  OwnBrancher own(domain_, problem);
  Beam beam(&policy);
  const SearchSettings search = fitted({});
  std::vector<Cousin> cousins =
      play_out_cousins(beam, own.brancher,
                       {.width = static_cast<std::size_t>(recipe_.practice_width),
                        .weight = search.weight,
                        .retention = search.retention,
                        .noise = kNoise,
                        .seed = rng.next(),
                        .most_moves = 2 * result.plan.size()},
                       depths, recipe_.cousins);
  evaluated += beam.work.evaluated;
  return cousins;
}

/// The two are tried together, and in turn with and against each other.
SearchSettings SelfTeacher::fitted(SearchSettings settings, double step) const {
  settings.weight = recipe_.weight * std::exp(known_.weight_shift + step);
  const double fading = known_.fading_shift + (known_.waves % 2 == 0 ? step : -step);
  settings.retention = std::max(0.0, 1 - (1 - recipe_.retention) * std::exp(fading));
  return settings;
}

void SelfTeacher::count_vote(int vote) {
  const double step =
      vote * std::max(kLeastWeightStep,
                      kFirstWeightStep / std::sqrt(1 + static_cast<double>(known_.waves)));
  known_.weight_shift = std::clamp(known_.weight_shift + step, -8.0, 8.0);
  known_.fading_shift =
      std::clamp(known_.fading_shift + (known_.waves % 2 == 0 ? step : -step), -4.0, 1.0);
}

}  // namespace crtr

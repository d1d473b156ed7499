#include "train/plan_episode.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/fail.h"
#include "crtr/guidance.h"
#include "crtr/heuristic.h"

namespace crtr {
namespace {

/// In usual moves.
constexpr double kHarmlessMargin = 1.5;

}  // namespace

double usual_cost(const Rules& rules, const Demonstration& demonstration) {
  const auto& [problem, plan] = demonstration;
  return std::max(
      1.0, plan_cost(rules, problem, plan) / std::max(1.0, static_cast<double>(plan.size())));
}

PlanEpisode::PlanEpisode(const Domain& domain, const Features& features,
                         Demonstration demonstration, const Recipe& recipe, double cost_unit,
                         std::vector<Rival> rivals, const method::Decoys* decoys)
    : domain_(domain),
      features_(features),
      problem_(std::move(demonstration.problem)),
      plan_(std::move(demonstration.plan)),
      moves_(plan_.size()),
      cost_unit_(cost_unit),
      rivals_(std::move(rivals)),
      decoys_(decoys),
      decoy_chance_(recipe.decoys),
      left_(moves_ + 1),
      corrects_(recipe.corrects),
      must_fall_(recipe.corrects || recipe.descends),
      reorders_(recipe.reorders) {
  const std::size_t size = problem_.start.size();
  states_ = problem_.start;
  states_.resize((moves_ + 1) * size);
  for (std::size_t time = 0; time < moves_; ++time) {
    if (plan_[time] >= domain.move_count(problem_) ||
        !domain.apply(problem_, state(time), plan_[time], {&states_[(time + 1) * size], size})) {
      fail("move {} of a demonstration is illegal", time + 1);
    }
  }
  for (std::size_t time = moves_; time-- > 0;)
    left_[time] = left_[time + 1] + static_cast<float>(cost_from(time, plan_[time]));
  if (!recipe.append_goal) return;
  ends_with_goal_ = features.layout(problem_).of_terms;
  if (ends_with_goal_) return;
  std::vector<Cell> last(features.layout(problem_).size());
  std::vector<Cell> goal(last.size());
  features.encode(problem_, state(moves_), last);
  features.encode_goal(problem_, goal);
  ends_with_goal_ = last != goal;
}

void PlanEpisode::observe(std::size_t time, Observations& out) const {
  if (time > moves_) return observe_goal(features_, problem_, out);
  crtr::observe(features_, problem_, state(time), out);
}

double PlanEpisode::baseline_of(StateView state) const {
  if (!corrects_) return 0;
  const std::unique_ptr<Heuristic> plain = domain_.plain_heuristic();
  const Goal goal = plain->take_goal(problem_);
  float distance = 0;
  plain->score(std::array{Query{&problem_, &goal, state, {&distance, 1}}});
  return distance;
}

Cost PlanEpisode::look_ahead(std::size_t time, Observations& out, std::vector<Cost>& costs) const {
  if (time > moves_ || domain_.is_goal(problem_, state(time))) return 0;
  Successors children;
  domain_.expand(problem_, state(time), children);
  const auto cost_of = [&](std::size_t child) { return cost_from(time, children.moves[child]); };
  Cost known = -1;
  for (std::size_t i = 0; i < children.count(); ++i) {
    if (domain_.is_goal(problem_, children.state(i)) && (known < 0 || cost_of(i) < known))
      known = cost_of(i);
  }
  for (std::size_t i = 0; i < children.count(); ++i) {
    if (known >= 0 && cost_of(i) >= known) continue;
    crtr::observe(features_, problem_, children.state(i), out);
    costs.push_back(cost_of(i));
  }
  return known;
}

void PlanEpisode::add_siblings(std::size_t time, int most, Rng& rng, Observations& out,
                               std::vector<double>& extra_costs) const {
  if (time == 0 || time > moves_) return;
  const double own_baseline = baseline(time);
  const auto add = [&](StateView other, double extra_cost) {
    const double higher = baseline_of(other) - own_baseline;
    if (!std::isfinite(higher)) return;  // The baseline needs no help with this one.
    crtr::observe(features_, problem_, other, out);
    extra_costs.push_back(extra_cost / cost_unit_ + higher);
    --most;
  };
  // Best-first search turns back to older nodes as soon as the estimate stops falling.
  if (must_fall_) add(state(time - 1), 0);
  State child = problem_.start;
  // A long walk's first states may be as far from the goal as a decoy is.
  if (decoys_ != nullptr && most > 0 && time >= moves_ / 5 && rng.chance(decoy_chance_)) {
    decoys_->draw(rng, child);
    add(child, 0);
  }
  // Up to half of the places go to the rivals that held this state up.
  const auto own = std::ranges::equal_range(rivals_, time, {}, &Rival::time);
  for (std::size_t left = std::min<std::size_t>(own.size(), (most + 1) / 2); left > 0; --left) {
    const Rival& rival = own[static_cast<std::ptrdiff_t>(rng.below(own.size()))];
    add(rival.state, rival.extra_cost);
  }
  Plan moves(domain_.moves_in(problem_, state(time - 1)));
  std::iota(moves.begin(), moves.end(), 0);
  rng.shuffle(moves);
  const auto leads_to_rival = [&](Move move) {
    if (!domain_.apply(problem_, state(time - 1), move, child)) return false;
    // Search never has to choose the way back, as it has been there.
    const bool back = time > 1 && std::ranges::equal(child, state(time - 2));
    if (back || std::ranges::equal(child, state(time)) || domain_.is_goal(problem_, child))
      return false;
    if (reorders_ && could_go_first(time - 1, move)) return false;
    // It may well be as good as the move taken. If it is not, it turns up among the rivals.
    return !corrects_ || baseline_of(child) > own_baseline;
  };
  const std::vector<std::optional<Cost>> regrets = regrets_at(time - 1, moves, most);
  for (std::size_t i = 0; i < moves.size() && most > 0; ++i) {
    // A move that spoils nothing need not come out behind by as much, nor at all if it is as good.
    const std::optional<Cost> regret = i < regrets.size() ? regrets[i] : std::nullopt;
    if ((regret && *regret <= 0) || !leads_to_rival(moves[i])) continue;
    add(child, cost_from(time - 1, moves[i]) - cost_from(time - 1, plan_[time - 1]) +
                   (regret ? kHarmlessMargin * cost_unit_ : 0));
  }
}

bool PlanEpisode::could_go_first(std::size_t time, Move move) const {
  const std::size_t made_at =
      std::find(plan_.begin() + static_cast<std::ptrdiff_t>(time), plan_.end(), move) -
      plan_.begin();
  State now = problem_.start;
  State next = now;
  if (made_at == moves_ || !domain_.apply(problem_, state(time), move, now)) return false;
  for (; time < made_at; ++time, now.swap(next)) {
    if (!domain_.apply(problem_, now, plan_[time], next)) return false;
  }
  return std::ranges::equal(now, state(made_at + 1));
}

std::vector<std::optional<Cost>> PlanEpisode::regrets_at(std::size_t time, Plan& moves,
                                                         int most) const {
  const std::unique_ptr<LookaheadHeuristic> lookahead = domain_.lookahead_heuristic(problem_);
  if (!lookahead) return {};
  moves.resize(std::min<std::size_t>(moves.size(), most));
  return lookahead->regrets(state(time), std::span(plan_).subspan(time), moves);
}

}  // namespace crtr

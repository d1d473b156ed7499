#include "search/anytime/beam.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/costs.h"
#include "core/watch.h"

namespace crtr {
namespace {

/// States that differ only in their resources, beyond which they crowd out better ones.
constexpr int kMostAlike = 64;
constexpr std::size_t kMovesWithoutCycles = 256;
constexpr std::uint32_t kNoNode = ~std::uint32_t{0};
/// About so many branches are made and rated at once, which keeps them in cache.
constexpr std::size_t kBranchesAtOnce = 256;

}  // namespace

Beam::Beam(Heuristic* policy) : policy_(policy) {
  if (policy != nullptr) branches_.rows.layout = policy->rows_layout();
}

Pass Beam::search(Brancher& brancher, const PassSettings& settings) {
  const Expander& expander = brancher.expander();
  settings_ = settings;
  pass_ = {.unit = expander.unit() > 0 ? expander.unit() : settings.unit};
  settings_.unit = pass_.unit;
  rng_ = Rng(settings.seed);
  gap_sum_ = gap_count_ = 0;
  row_unit_ = brancher.row_unit();
  states_ = settings.start.empty() ? expander.start()
                                   : State(settings.start.begin(), settings.start.end());
  state_size_ = states_.size();
  key_bytes_ = expander.key_bytes();
  steps_.assign(1, {});
  nodes_.assign(1, {});
  reached_.reset();
  reached_costs_.clear();
  if (expander.revisits()) {
    reached_.emplace(state_size_);
    was_reached(states_, 0);
  }
  has_gone_round_ = false;
  ++work.nodes;
  ++work.setting_up;
  for (std::size_t moves = 0; !nodes_.empty(); ++moves) {
    const bool is_strict = has_gone_round_ || settings.on_layer || !settings.start.empty();
    pass_.too_long = moves / (is_strict ? 1 : kMovesWithoutCycles) >= settings.most_moves;
    reached_before_ = reached_costs_.size();
    if (pass_.too_long || std::cmp_greater_equal(steps_.size(), settings.most_nodes)) {
      pass_.floor = 0;
      break;
    }
    gather(brancher);
    rank();
    if (settings.on_layer) settings.on_layer(moves);
    select(expander);
  }
  pass_.bytes = steps_.size() * sizeof(Step) + 2 * states_.capacity() + children_.capacity() +
                candidates_.capacity() * 2 * sizeof(Candidate) + (reached_ ? reached_->bytes() : 0);
  return std::move(pass_);
}

void Beam::gather(Brancher& brancher) {
  candidates_.clear();
  estimates_.clear();
  children_.clear();
  for (std::size_t first = 0; first < nodes_.size();) {
    // Reading the clock takes as long as a move does.
    if (nodes_.size() > 4 || !branches_.children.empty() || work.expanded % 8 < 4) check_stop();
    const std::size_t each = 1 + branches_.all.size() / (1 + branches_.rows.ends.size());
    const std::size_t count = std::min(nodes_.size() - first, 1 + kBranchesAtOnce / (each + 1));
    brancher.expand(StateView(states_).subspan(first * state_size_, count * state_size_),
                    branches_);
    surprises_.assign(branches_.all.size(), 0);
    distances_.assign(branches_.all.size(), 0);
    if (policy_ != nullptr) policy_->rate_rows(branches_.rows, surprises_, distances_);
    work.expanded += static_cast<std::int64_t>(count);
    work.evaluated += std::ssize(branches_.all);
    if (settings_.unit == 0) measure_unit();
    take_branches(first);
    first += count;
  }
}

void Beam::take_branches(std::size_t first_node) {
  std::size_t index = 0;
  for (std::size_t state = 0; state < branches_.rows.ends.size(); ++state) {
    const Node& parent = nodes_[first_node + state];
    pass_.floor = std::min(pass_.floor, parent.cost + branches_.unlisted[state]);
    const bool has_choice = branches_.rows.ends[state] > index + 1;
    for (; index < branches_.rows.ends[state]; ++index) {
      const Branch& branch = branches_.all[index];
      const Cost cost = parent.cost + branch.cost;
      const Cost least = cost + (branch.reaches_goal ? 0 : branch.bound);
      if (!is_cheaper(least, settings_.limit)) continue;
      if (branch.reaches_goal) {
        reach_goal(parent, branch.move, cost);
        continue;
      }
      const double noise =
          has_choice && settings_.noise > 0 ? settings_.noise * (2 * rng_.uniform() - 1) : 0;
      candidates_.push_back(
          {cost, std::max(least, parent.least),
           surprises_[index] + static_cast<float>(parent.surprise * settings_.retention + noise),
           static_cast<std::uint32_t>(first_node + state), branch.move});
      estimates_.push_back(cost + branch.estimate + row_unit_ * distances_[index]);
      if (branches_.children.empty()) continue;
      const auto child = StateView(branches_.children).subspan(index * state_size_, state_size_);
      children_.insert(children_.end(), child.begin(), child.end());
    }
  }
}

/// The mean gap between a state's best move and the next that differs. Costs that are far worse,
/// such as penalties, do not sway it.
void Beam::measure_unit() {
  for (std::size_t state = 0; state < branches_.rows.ends.size(); ++state) {
    Cost best = kNoPlan;
    Cost second = kNoPlan;
    for (std::size_t i = branches_.first_of(state); i < branches_.rows.ends[state]; ++i) {
      const Cost own = branches_.all[i].cost + branches_.all[i].estimate;
      if (is_cheaper(own, best))
        second = std::exchange(best, own);
      else if (is_cheaper(best, own))
        second = std::min(second, own);
    }
    if (second == kNoPlan) continue;
    gap_sum_ += second - best;
    pass_.unit = gap_sum_ / ++gap_count_;
  }
}

void Beam::reach_goal(const Node& parent, Move move, Cost cost) {
  // Any pruning, and any proof, would be wrong.
  if (cost < parent.least * (1 - 1e-6)) {
    throw InvalidProblem(fmt::format(
        "the bound is too high: with it a plan seemed to cost at least {}, and it costs {}",
        tidy_cost(parent.least), tidy_cost(cost)));
  }
  Plan plan{move};
  for (std::uint32_t step = parent.step; step != 0; step = steps_[step].before)
    plan.push_back(steps_[step].move);
  std::ranges::reverse(plan);
  pass_.found = {std::move(plan), cost};
  settings_.limit = cost;
}

void Beam::rank() {
  const double weight = settings_.weight / (pass_.unit > 0 ? pass_.unit : 1);
  const Cost lowest = estimates_.empty() ? 0 : std::ranges::min(estimates_);
  order_.resize(candidates_.size());
  for (std::size_t i = 0; i < order_.size(); ++i) {
    const double rating = candidates_[i].surprise + weight * (estimates_[i] - lowest);
    order_[i] = rank_of(static_cast<float>(rating), i);
  }
  sort_lowest(order_, order_.size());
}

void Beam::make_child(const Expander& expander, std::uint32_t index,
                      std::span<std::uint8_t> child) const {
  if (!children_.empty()) {
    std::memcpy(child.data(), &children_[index * state_size_], state_size_);
    return;
  }
  const Candidate& candidate = candidates_[index];
  expander.make_child(StateView(states_).subspan(candidate.parent * state_size_, state_size_),
                      candidate.move, child);
}

Beam::Ranked Beam::at_rank(const Expander& expander, std::size_t rank) const {
  const std::uint32_t index = number_in(order_[rank]);
  const Candidate& candidate = candidates_[index];
  const StateView state = StateView(states_).subspan(candidate.parent * state_size_, state_size_);
  Ranked ranked{State(state.begin(), state.end()), State(state_size_), candidate.move,
                candidate.cost - nodes_[candidate.parent].cost};
  make_child(expander, index, ranked.child);
  return ranked;
}

void Beam::select(const Expander& expander) {
  const std::size_t room =
      std::min({settings_.width, order_.size(),
                static_cast<std::size_t>(settings_.most_nodes) - steps_.size()});
  next_nodes_.clear();
  next_states_.resize((room + 1) * state_size_);
  slots_.assign(std::bit_ceil(4 * room), kNoNode);
  alike_.clear();
  for (std::size_t place = 0; place < order_.size(); ++place) {
    check_stop_at(place);
    const std::uint32_t index = number_in(order_[place]);
    const Cost least = candidates_[index].least;
    if (next_nodes_.size() == room)
      pass_.floor = std::min(pass_.floor, least);
    else if (is_cheaper(least, settings_.limit))
      admit(expander, index);
  }
  work.nodes += std::ssize(next_nodes_);
  nodes_.swap(next_nodes_);
  states_.swap(next_states_);
}

void Beam::admit(const Expander& expander, std::uint32_t index) {
  const Candidate& candidate = candidates_[index];
  const auto next_state = [&](std::size_t node) {
    return std::span(next_states_).subspan(node * state_size_, state_size_);
  };
  const std::span<std::uint8_t> child = next_state(next_nodes_.size());
  make_child(expander, index, child);
  if (reached_ && was_reached(child, candidate.cost)) return;
  const Step step{nodes_[candidate.parent].step, candidate.move};
  std::uint32_t& slot = slots_[hash_state(child.first(key_bytes_)) & (slots_.size() - 1)];
  int alike = 0;
  for (std::uint32_t other = slot; other != kNoNode; other = alike_[other]) {
    if (std::memcmp(next_state(other).data(), child.data(), key_bytes_) != 0) continue;
    Node& rival = next_nodes_[other];
    if (rival.cost <= candidate.cost && expander.dominates(next_state(other), child)) return;
    ++alike;
    if (candidate.cost > rival.cost || !expander.dominates(child, next_state(other))) continue;
    // It can do all that the other could, so it deserves the better of their ranks.
    std::ranges::copy(child, next_state(other).begin());
    rival = {candidate.cost, candidate.least, std::min(rival.surprise, candidate.surprise),
             rival.step};
    steps_[rival.step] = step;
    return;
  }
  if (alike >= kMostAlike) {
    pass_.floor = std::min(pass_.floor, candidate.least);
    return;
  }
  alike_.push_back(std::exchange(slot, next_nodes_.size()));
  next_nodes_.push_back({candidate.cost, candidate.least, candidate.surprise,
                         static_cast<std::uint32_t>(steps_.size())});
  steps_.push_back(step);
}

/// At no more cost. Otherwise it has been now.
bool Beam::was_reached(StateView state, Cost cost) {
  const auto [id, fresh] = reached_->insert(state);
  if (fresh) reached_costs_.push_back(kNoPlan);
  has_gone_round_ = has_gone_round_ || id < reached_before_;
  if (!is_cheaper(cost, reached_costs_[id])) return true;
  reached_costs_[id] = cost;
  return false;
}

}  // namespace crtr

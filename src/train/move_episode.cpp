#include "train/move_episode.h"

#include <algorithm>
#include <cmath>

#include "core/watch.h"

namespace crtr {
namespace {

/// Walks from a problem's start by the branches that `choose` picks, until it gives none, and
/// returns the rows of the states that had a choice.
template <class Choose>
Observations play(Brancher& brancher, const Layout& layout, const Choose& choose) {
  const Expander* expander = &brancher.expander();
  Observations rows{layout};
  Branches branches{.rows = {layout}};
  State state = expander->start();
  State child = state;
  for (std::size_t time = 0;; ++time) {
    check_stop_at(time);
    brancher.expand(state, branches);
    const std::size_t taken = choose(time, branches.all);
    if (taken >= branches.all.size()) return rows;
    if (branches.all.size() > 1) rows.append(branches.rows, 0);
    if (branches.all[taken].reaches_goal) return rows;
    if (branches.children.empty())
      expander->make_child(state, branches.all[taken].move, child);
    else
      std::copy_n(&branches.children[taken * state.size()], state.size(), child.begin());
    state.swap(child);
  }
}

class MoveEpisode final : public Episode {
 public:
  MoveEpisode(const Domain& domain, const Layout& layout, const Demonstration& demonstration,
              std::span<const Cousin> cousins) {
    const auto& [problem, plan] = demonstration;
    OwnBrancher own(domain, problem);
    const auto choose = [&, &moves = plan](std::size_t time, std::span<const Branch> branches) {
      if (time == moves.size()) return branches.size();
      const auto taken = static_cast<std::size_t>(
          std::ranges::find(branches, moves[time], &Branch::move) - branches.begin());
      if (taken < branches.size() && branches.size() > 1)
        places_.push_back(static_cast<Move>(taken));
      return taken;
    };
    rows_ = play(own.brancher, layout, choose);
    while (!cousins.empty()) {
      const std::size_t count = std::ranges::count(cousins, cousins[0].depth, &Cousin::depth);
      add_group(own.brancher, cousins.first(count));
      cousins = cousins.subspan(count);
    }
    rows_.values.shrink_to_fit();
  }

  std::size_t length() const override { return places_.size(); }
  void observe(std::size_t time, Observations& out) const override { out.append(rows_, time); }
  const Plan& plan() const override { return places_; }

  void add_cousins(Rng& rng, Observations& out, std::vector<std::int64_t>& places,
                   std::vector<double>& costs) const override {
    if (groups_.empty()) return;
    for (const Played& each : groups_[rng.below(groups_.size())]) {
      out.append(rows_, each.state);
      places.push_back(each.place);
      costs.push_back(each.excess);
    }
  }

 private:
  struct Played {
    std::size_t state;
    std::int64_t place;
    Cost excess;
  };

  void add_group(Brancher& brancher, std::span<const Cousin> cousins) {
    const Cost unit = brancher.row_unit();
    Branches branches{.rows = {rows_.layout}};
    std::vector<Played> group;
    Cost least = kNoPlan;
    Cost most = -kNoPlan;
    for (const Cousin& cousin : cousins) {
      brancher.expand(cousin.state, branches);
      const auto own = std::ranges::find(branches.all, cousin.move, &Branch::move);
      if (own == branches.all.end()) continue;
      const Cost excess = (cousin.cost_left - own->cost - own->estimate) / unit;
      group.push_back({rows_.count(), own - branches.all.begin(), excess});
      rows_.append(branches.rows, 0);
      if (excess == kNoPlan) continue;
      least = std::min(least, excess);
      most = std::max(most, excess);
    }
    if (least == kNoPlan) return;
    // A dead end counts as a little worse than the worst.
    for (Played& each : group) each.excess = std::min(each.excess, 2 * most - least) - least;
    groups_.push_back(std::move(group));
  }

  std::vector<std::vector<Played>> groups_;
  Plan places_;
  Observations rows_;
};

/// One over the usual size of `values`, leaving out zeros and the largest few, so that neither a
/// rare flag nor a huge "never" decides it.
float inverse_size(std::vector<float> values) {
  std::erase_if(values, [](float value) { return std::abs(value) < 1e-20F; });
  if (values.empty()) return 0;
  for (float& value : values) value = std::abs(value);
  const auto usual = values.begin() + std::ssize(values) * 2 / 3;
  std::ranges::nth_element(values, usual);
  return 1 / *usual;
}

}  // namespace

std::shared_ptr<const Episode> move_episode(const Domain& domain, const Layout& layout,
                                            const Demonstration& demonstration,
                                            std::span<const Cousin> cousins) {
  return std::make_shared<MoveEpisode>(domain, layout, demonstration, cousins);
}

void measure_moves(const Domain& domain, std::span<const Instance> instances, Model& model) {
  constexpr std::size_t kMostPlays = 32;
  constexpr std::size_t kMostMoves = 400;
  constexpr std::size_t kEnoughRows = 30'000;
  constexpr float kGapsInADistance = 3;
  const Layout& layout = model.architecture.input;
  const std::size_t cols = layout.cols;
  Rng rng(0);
  // Mostly the move that looks best, since random plays end far from where a search goes.
  const auto choose = [&](std::size_t time, std::span<const Branch> branches) {
    if (branches.empty() || time == kMostMoves) return branches.size();
    if (rng.chance(0.2)) return rng.below(branches.size());
    const auto total = [](const Branch& branch) { return branch.cost + branch.estimate; };
    return static_cast<std::size_t>(std::ranges::min_element(branches, {}, total) -
                                    branches.begin());
  };
  Observations rows{layout};
  for (std::size_t count = 0; count < kMostPlays && rows.values.size() < kEnoughRows * cols;
       ++count) {
    const Instance& instance = instances[count * 37 % instances.size()];
    if (!instance.error.empty() || domain.is_goal(instance.problem, instance.problem.start))
      continue;
    OwnBrancher brancher(domain, instance.problem);
    const Observations own = play(brancher.brancher, layout, choose);
    rows.append(own, 0, own.count());
  }
  // Until there are cousins to learn from, a distance would only add noise to the search.
  std::ranges::fill(
      std::span(model.tensors.at("head.weight").values).subspan(model.architecture.width), 0);
  if (rows.count() == 0) return;
  for (std::size_t col = 0; col < cols; ++col) {
    std::vector<float> values;
    std::vector<float> gaps;
    for (std::size_t i = col; i < rows.values.size(); i += cols) values.push_back(rows.values[i]);
    for (std::size_t state = 0, first = 0; state < rows.count(); first = rows.ends[state++]) {
      for (std::size_t row = first + 1; row < rows.ends[state]; ++row)
        gaps.push_back(values[row] - values[row - 1]);
    }
    if (col + 1 == cols && model.tensors.contains("distance.scale"))
      model.tensors.at("distance.scale").values[0] = inverse_size(gaps) / kGapsInADistance;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    const float median = *middle;
    for (float& value : values) value -= median;
    model.tensors.at("input.mean").values[col] = median;
    model.tensors.at("input.scale").values[col] = inverse_size(std::move(values));
    if (model.architecture.compares)
      model.tensors.at("input.contrast").values[col] = inverse_size(std::move(gaps));
  }
}

}  // namespace crtr

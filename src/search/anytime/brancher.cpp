#include "search/anytime/brancher.h"

#include <algorithm>

#include "core/fail.h"

namespace crtr {
namespace {

void fill_cost_columns(Branches& out, Cost unit) {
  const std::size_t cols = out.rows.layout.cols;
  const Cost scale = 1 / unit;
  std::size_t first = 0;
  for (const std::size_t end : out.rows.ends) {
    Cost best = kNoPlan;
    for (std::size_t i = first; i < end; ++i)
      best = std::min(best, out.all[i].cost + out.all[i].estimate);
    for (; first < end; ++first) {
      const Branch& branch = out.all[first];
      float* columns = &out.rows.values[(first + 1) * cols - Layout::kCostColumns];
      columns[0] = static_cast<float>(branch.cost * scale);
      columns[1] = static_cast<float>((branch.cost + branch.estimate - best) * scale);
    }
  }
}

}  // namespace

Brancher::Brancher(const Rules& rules, const Problem& problem, const Expander& expander,
                   Heuristic* of_states)
    : problem_(problem),
      expander_(expander),
      of_states_(of_states != nullptr && of_states->is_blind() ? nullptr : of_states) {
  if (of_states_ == nullptr) return;
  if (of_states_->rates_moves()) fail("the anytime search cannot use a policy that reads cells");
  goal_ = of_states_->take_goal(problem);
  cost_of_a_move_ = rules.usual_move_cost(problem);
}

void Brancher::expand(StateView states, Branches& out) {
  out.clear();
  expander_.expand(states, out);
  if (of_states_ != nullptr && !out.all.empty()) estimate(out);
  if (out.rows.layout.cols > 0) fill_cost_columns(out, row_unit());
}

void Brancher::estimate(Branches& out) {
  // Finite, so that differences are numbers. A heuristic proves nothing.
  constexpr Cost kHighest = 1e30;
  if (out.children.empty()) fail("this domain's anytime search takes no heuristic of states");
  distances_.resize(out.all.size());
  of_states_->score(std::array{Query{&problem_, &goal_, out.children, distances_}});
  for (std::size_t i = 0; i < distances_.size(); ++i) {
    const Cost own = cost_of_a_move_ * of_states_->to_moves(goal_, distances_[i]);
    out.all[i].estimate = std::max(out.all[i].estimate, std::min(own, kHighest));
  }
}

}  // namespace crtr

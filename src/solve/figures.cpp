#include <algorithm>

#include "crtr/solver.h"

namespace crtr {

Figures::Figures(std::int64_t budget, std::span<const Result> results) {
  std::vector<std::int64_t> budgets{75, 6000, budget};
  for (std::int64_t decade = 10; decade <= budget; decade *= 10)
    budgets.insert(budgets.end(), {decade, 2 * decade, 5 * decade});
  for (const std::int64_t nodes : budgets) {
    if (nodes <= budget) solved_within_[nodes] = 0;
  }
  for (const Result& result : results) add(result);
}

void Figures::add(const Result& result) {
  ++instances_;
  nodes_ += static_cast<double>(result.nodes);
  evaluated_ += static_cast<double>(result.evaluated);
  most_nodes_ = std::max(most_nodes_, result.nodes);
  if (result.status != Status::solved) return;
  ++plans_;
  moves_ += static_cast<double>(result.plan.size());
  cost_ += result.cost;
  for (auto& [nodes, solved] : solved_within_) solved += result.nodes <= nodes ? 1 : 0;
}

double Figures::share(double sum) const {
  return instances_ > 0 ? sum / static_cast<double>(instances_) : 0;
}

std::map<std::int64_t, double> Figures::solved() const {
  std::map<std::int64_t, double> shares = solved_within_;
  for (auto& [nodes, solved] : shares) solved = share(solved);
  return shares;
}

std::optional<double> Figures::mean_length() const {
  return plans_ > 0 ? std::optional(moves_ / plans_) : std::nullopt;
}

std::optional<double> Figures::mean_cost() const {
  return plans_ > 0 ? std::optional(cost_ / plans_) : std::nullopt;
}

}  // namespace crtr

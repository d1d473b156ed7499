#include <algorithm>

#include "crtr/evaluate.h"
#include "crtr/solver.h"

namespace crtr {

double solved_share(std::span<const Result> results, std::int64_t budget) {
  const auto solved = std::ranges::count_if(results, [&](const Result& result) {
    return result.status == Status::solved && result.nodes <= budget;
  });
  return results.empty() ? 0 : static_cast<double>(solved) / static_cast<double>(results.size());
}

std::map<std::int64_t, double> solve_curve(std::span<const Result> results, std::int64_t budget) {
  std::vector<std::int64_t> budgets{75, 6000, budget};
  for (std::int64_t decade = 10; decade <= budget; decade *= 10) {
    budgets.insert(budgets.end(), {decade, 2 * decade, 5 * decade});
  }
  std::map<std::int64_t, double> curve;
  for (const std::int64_t nodes : budgets) {
    if (nodes <= budget) curve[nodes] = solved_share(results, nodes);
  }
  return curve;
}

std::optional<double> mean_length(std::span<const Result> results) {
  double moves = 0;
  int solved = 0;
  for (const Result& result : results) {
    if (result.status != Status::solved) continue;
    moves += static_cast<double>(result.plan.size());
    ++solved;
  }
  return solved > 0 ? std::optional(moves / solved) : std::nullopt;
}

double mean_of(std::span<const Result> results, std::int64_t Result::* count) {
  double sum = 0;
  for (const Result& result : results) sum += static_cast<double>(result.*count);
  return results.empty() ? 0 : sum / static_cast<double>(results.size());
}

Figures::Figures(std::int64_t budget) : solved_within_(solve_curve({}, budget)) {}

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

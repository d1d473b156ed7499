#include "search/lazy/way_down.h"

#include <cmath>

#include "core/costs.h"

namespace crtr {
namespace {

/// A model is taught that each move of a plan falls by more than 1.
constexpr float kLeastFall = 0.05F;
constexpr std::uint64_t kWorkPerStep = 1500;

}  // namespace

void WayDown::begin(StateView state, float rating) {
  root_.assign(state.begin(), state.end());
  rating_ = rating;
  first_.clear();
  best_.reset();
  costs_.assign(1, 0);
  cheapest_way_ = cheapest_move_ = cheapest_first_ = HUGE_VAL;
  if (!tree_) return;
  tree_.reset();
  open_ = {};
  facts_ = {};
  fact_costs_.clear();
}

void WayDown::note(const Child& child) {
  const Scout& scout = rater_.scout();
  const Cost own = scout.cost(child.place) + charge_;
  const Entry entry{costs_[child.parent] + own, child.rating, child.parent,
                    scout.move(child.place)};
  cheapest_move_ = std::min(cheapest_move_, own);
  const auto merit = [&](const Entry& each) {
    const float fall = rating_ - each.rating;
    return std::pair(fall > std::max(kLeastFall, wanted_fall_), fall / each.cost);
  };
  if (child.rating < rating_ - kLeastFall && (!best_ || merit(entry) > merit(*best_)))
    best_ = entry;
  if (merit(entry).first) {
    cheapest_way_ = std::min(cheapest_way_, entry.cost);
  } else if (tree_) {
    open_.push(entry);
  } else {
    first_.emplace_back(entry, child.place);
    cheapest_first_ = std::min(cheapest_first_, own);
  }
}

bool WayDown::is_done() const {
  const Cost next = !tree_ ? cheapest_first_ : open_.empty() ? HUGE_VAL : open_.top().cost;
  return !is_cheaper(next + cheapest_move_, cheapest_way_);
}

bool WayDown::is_novel(std::size_t place, Cost cost) {
  return rater_.has_news(place, [&](std::uint64_t fact) {
    const auto [known, is_new] = facts_.insert(fact, fact_costs_.size());
    if (is_new) fact_costs_.push_back(HUGE_VAL);
    if (!is_cheaper(cost, fact_costs_[known])) return false;
    fact_costs_[known] = cost;
    return true;
  });
}

void WayDown::open_the_first() {
  tree_.emplace(root_);
  child_ = root_;
  rater_.look_from(root_);
  std::ranges::sort(first_);
  for (const auto& [entry, place] : first_) {
    if (is_novel(place, entry.cost)) open_.push(entry);
  }
}

void WayDown::step() {
  if (!tree_) return open_the_first();
  rater_.add_work(kWorkPerStep + root_.size() / 2);
  const Entry next = open_.top();
  open_.pop();
  if (!rules_.apply(problem_, tree_->state(next.parent), next.move, child_)) return;
  const auto [node, is_new] = tree_->add(child_, next.parent, next.move);
  if (!is_new) return;
  costs_.push_back(next.cost);
  places_.clear();
  for (std::uint32_t place = 0, count = rater_.look_from(child_); place < count; ++place) {
    if (is_novel(place, next.cost + rater_.scout().cost(place) + charge_)) places_.push_back(place);
  }
  const std::span<const float> ratings = rater_.rate_children(places_);
  for (std::size_t i = 0; i < places_.size(); ++i) note({node, places_[i], ratings[i]});
}

WayDown::Way WayDown::way() const {
  const Entry& best = best_.value();
  Way way{tree_ ? tree_->plan_to(best.parent) : Plan{}, rating_ - best.rating, best.cost};
  way.moves.push_back(best.move);
  way.rating = best.rating;
  return way;
}

std::size_t WayDown::bytes() const {
  return (tree_ ? tree_->bytes() : 0) + 2 * sizeof(Entry) * open_.size() + 100 * facts_.size();
}

}  // namespace crtr

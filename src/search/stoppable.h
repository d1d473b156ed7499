#pragma once

#include <utility>

#include "crtr/heuristic.h"

namespace crtr {

struct Stopped {};

/// Every round of search scores something, so this is where it can be stopped.
class Stoppable final : public Heuristic {
 public:
  /// Heuristics that throw Stopped once `should_stop` says so.
  static HeuristicFactory factory(HeuristicFactory inner, std::function<bool()> should_stop) {
    return [inner = std::move(inner), should_stop = std::move(should_stop)] {
      return std::make_unique<Stoppable>(inner(), should_stop);
    };
  }

  Stoppable(std::unique_ptr<Heuristic> inner, std::function<bool()> should_stop)
      : inner_(std::move(inner)), should_stop_(std::move(should_stop)) {}

  Goal take_goal(const Problem& problem) override { return inner_->take_goal(problem); }
  bool rates_moves() const override { return inner_->rates_moves(); }
  std::size_t efficient_batch() const override { return inner_->efficient_batch(); }
  float to_moves(const Goal& goal, float distance) const override {
    return inner_->to_moves(goal, distance);
  }
  void score(std::span<const Query> queries) override {
    if (should_stop_()) throw Stopped{};
    inner_->score(queries);
  }

 private:
  std::unique_ptr<Heuristic> inner_;
  std::function<bool()> should_stop_;
};

}  // namespace crtr

#include "crtr/features.h"

#include "core/fail.h"
#include "crtr/rng.h"

namespace crtr {
namespace {

/// Takes all the terms of the last state away, and adds all those of the next.
class Relisting final : public TermTracker {
 public:
  Relisting(const Features& features, Problem problem)
      : features_(features), problem_(std::move(problem)) {}

  std::span<const Change> go_to(StateView state) override {
    changes_.clear();
    if (terms_.count() > 0) add_changes(-1);
    gone_ = changes_.size();
    terms_ = {};
    features_.list_terms(problem_, state, terms_);
    terms_.end_observation();
    add_changes(1);
    return changes_;
  }

  std::vector<Cell> cells_of(std::size_t change) const override {
    const std::span<const Cell> cells = terms_.cells(terms_[0][change - gone_]);
    return {cells.begin(), cells.end()};
  }

 private:
  void add_changes(double sign) {
    for (std::size_t use = 0; use < terms_[0].size(); ++use)
      changes_.push_back({terms_.key(terms_[0][use]), sign * terms_.weights(0)[use]});
  }

  const Features& features_;
  Problem problem_;
  Terms terms_;
  std::vector<Change> changes_;
  std::size_t gone_ = 0;
};

}  // namespace

void Features::encode(const Problem& /*problem*/, StateView /*state*/,
                      std::span<Cell> /*cells*/) const {
  fail("a state of this domain is not a board of cells");
}

void Features::encode_goal(const Problem& problem, std::span<Cell> cells) const {
  const int categories = layout(problem).categories;
  Rng rng(0);
  for (Cell& cell : cells) cell = rng.below(categories);
}

void Features::list_terms(const Problem& /*problem*/, StateView /*state*/, Terms& /*terms*/) const {
  fail("a state of this domain has no terms");
}

std::unique_ptr<TermTracker> Features::track_terms(const Problem& problem) const {
  return std::make_unique<Relisting>(*this, problem);
}

void Features::features(const Problem& /*problem*/, StateView /*state*/, Move /*move*/,
                        std::span<float> /*row*/) const {}

void observe(const Features& features, const Problem& problem, StateView state, Observations& out) {
  if (!out.layout.of_terms) return features.encode(problem, state, out.add_cells());
  features.list_terms(problem, state, out.terms);
  out.terms.end_observation();
}

void observe_goal(const Features& features, const Problem& problem, Observations& out) {
  out.layout.of_terms ? out.terms.end_observation()
                      : features.encode_goal(problem, out.add_cells());
}

}  // namespace crtr

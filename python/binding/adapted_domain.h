#pragma once

#include "callbacks.h"

namespace crtr::python {

/// A Domain that calls into Python, from any thread.
class AdaptedDomain : public Domain {
 public:
  explicit AdaptedDomain(nb::object adapter);

  const nb::object& adapter() const { return adapter_; }
  const Callbacks& calls() const { return calls_; }
  /// The plan as the user's methods know its moves. The caller holds the GIL.
  nb::list labels_of(const Problem& problem, const Plan& plan) const;
  /// The other way round.
  Plan plan_of(const Problem& problem, nb::handle labels) const;

  std::string name() const override { return name_; }
  int move_count(const Problem& problem) const override;
  int moves_in(const Problem& problem, StateView state) const override;
  bool apply(const Problem& problem, StateView state, Move move,
             std::span<std::uint8_t> child) const override;
  void expand(const Problem& problem, StateView state, Successors& out) const override;
  bool is_goal(const Problem& problem, StateView state) const override;
  bool has_move_costs() const override { return calls_.has_move_costs(); }
  Cost move_cost(const Problem& problem, StateView state, Move move) const override;
  bool has_bound() const override { return calls_.has_bound(); }
  Cost bound(const Problem& problem, StateView state) const override;
  std::size_t resource_bytes(const Problem& /*problem*/) const override { return resource_bytes_; }
  bool dominates(const Problem& problem, StateView state, StateView other) const override;
  bool serves_threads() const override { return false; }

  Layout layout(const Problem& problem) const override;
  void encode(const Problem& problem, StateView state, std::span<Cell> cells) const override;
  void encode_goal(const Problem& problem, std::span<Cell> cells) const override;
  std::optional<Cell> padding() const override { return padding_; }
  std::vector<Cell> anchors() const override { return anchors_; }
  bool has_features() const override { return !reads_cells_; }
  void features(const Problem& problem, StateView state, Move move,
                std::span<float> row) const override;

  Plan parse_plan(const Problem& problem, std::string_view text) const override;
  std::string format_plan(const Problem& problem, const Plan& plan) const override;

  Demonstration demonstrate(Rng& rng) const override;
  Problem generate(Rng& rng) const override;
  std::optional<State> goal_state(const Problem& problem) const override;

  std::unique_ptr<Heuristic> plain_heuristic() const override;
  std::unique_ptr<Expander> expander(const Problem& problem) const override;

 protected:
  /// A class that builds a solution need not say what follows a complete one.
  bool ends_at(const Problem& problem, StateView state) const {
    return !reads_cells_ && is_goal(problem, state);
  }

 private:
  /// Callers tend to ask about many moves of one state in a row, so the last is kept.
  std::shared_ptr<const LabelledListing> listing_of(const Problem& problem, StateView state) const;
  nb::object label_of(const Problem& problem, StateView state, Move move) const;
  /// `choose` picks from the names of each state's legal moves, while there are `more`.
  Plan follow_labels(
      const Problem& problem, const std::function<bool()>& more,
      const std::function<std::optional<std::size_t>(std::span<const std::string>)>& choose) const;

  nb::object adapter_;
  Callbacks calls_;
  std::string name_;
  std::vector<std::string> names_;
  int categories_;
  std::vector<Cell> anchors_;
  std::optional<Cell> padding_;
  std::size_t resource_bytes_;
  bool reads_cells_, cells_are_bytes_, encodes_goal_, demonstrates_, generates_;
  // The GIL guards these.
  mutable Problem listed_;
  mutable std::shared_ptr<const LabelledListing> listing_;
};

/// What the expanders of plain and of compiled methods share. States have the domain's own form.
class AdaptedExpander : public Expander {
 public:
  AdaptedExpander(const AdaptedDomain& domain, const Problem& problem)
      : domain_(domain), problem_(problem) {}

  State start() const override { return problem_.start; }
  std::size_t key_bytes() const override {
    return problem_.start.size() - domain_.resource_bytes(problem_);
  }
  bool dominates(StateView state, StateView other) const override {
    return domain_.dominates(problem_, state, other);
  }
  /// Calls the plain methods, under one hold of the GIL.
  void expand(StateView states, Branches& out) const override;

 protected:
  const AdaptedDomain& domain_;
  const Problem& problem_;
};

}  // namespace crtr::python

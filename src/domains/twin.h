#pragma once

#include "crtr/adviser.h"
#include "crtr/heuristic.h"

namespace crtr {

/// Another domain in every respect. A subclass overrides what is different.
class Twin : public Domain {
 public:
  explicit Twin(std::shared_ptr<const Domain> original) : original_(std::move(original)) {}

  std::string name() const override { return original_->name(); }
  std::string spec() const override { return original_->spec(); }
  std::string spec_for(const Problem& problem) const override {
    return original_->spec_for(problem);
  }
  std::string rules() const override { return original_->rules(); }
  bool has_rules(std::string_view stored) const override { return original_->has_rules(stored); }

  int move_count(const Problem& problem) const override { return original_->move_count(problem); }
  int moves_in(const Problem& problem, StateView state) const override {
    return original_->moves_in(problem, state);
  }
  bool apply(const Problem& problem, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    return original_->apply(problem, state, move, child);
  }
  void expand(const Problem& problem, StateView state, Successors& out) const override {
    original_->expand(problem, state, out);
  }
  bool has_move_costs() const override { return original_->has_move_costs(); }
  Cost move_cost(const Problem& problem, StateView state, Move move) const override {
    return original_->move_cost(problem, state, move);
  }
  bool is_goal(const Problem& problem, StateView state) const override {
    return original_->is_goal(problem, state);
  }
  std::optional<std::string> why_unsolvable(const Problem& problem) const override {
    return original_->why_unsolvable(problem);
  }
  std::optional<std::string> why_no_plan(const Problem& problem) const override {
    return original_->why_no_plan(problem);
  }
  Plan cancel_moves(const Problem& problem, Plan plan) const override {
    return original_->cancel_moves(problem, std::move(plan));
  }
  std::optional<Relabelled> relabel(const Problem& problem, StateView goal) const override {
    return original_->relabel(problem, goal);
  }

  Layout layout(const Problem& problem) const override { return original_->layout(problem); }
  void encode(const Problem& problem, StateView state, std::span<Cell> cells) const override {
    original_->encode(problem, state, cells);
  }
  void encode_goal(const Problem& problem, std::span<Cell> cells) const override {
    original_->encode_goal(problem, cells);
  }
  void list_terms(const Problem& problem, StateView state, Terms& terms) const override {
    original_->list_terms(problem, state, terms);
  }
  std::optional<Cell> padding() const override { return original_->padding(); }
  std::vector<Cell> anchors() const override { return original_->anchors(); }
  /// A subclass must make a twin of this too.
  std::shared_ptr<const Domain> encoding_as(const Layout& input) const override = 0;

  std::optional<State> goal_state(const Problem& problem) const override {
    return original_->goal_state(problem);
  }
  std::optional<Problem> simplify(const Problem& problem, double share, Rng& rng) const override {
    return original_->simplify(problem, share, rng);
  }
  std::unique_ptr<Heuristic> plain_heuristic() const override {
    return original_->plain_heuristic();
  }
  std::unique_ptr<Adviser> adviser(const Problem& problem) const override {
    return original_->adviser(problem);
  }
  Plan spell_out(const Problem& problem, Plan plan, std::int64_t budget) const override {
    return original_->spell_out(problem, std::move(plan), budget);
  }

  Demonstration demonstrate(Rng& rng) const override { return original_->demonstrate(rng); }
  Problem generate(Rng& rng) const override { return original_->generate(rng); }

  void read(Lines& lines, const OnInstance& on_instance) const override {
    original_->read(lines, on_instance);
  }
  bool has_file_for_each() const override { return original_->has_file_for_each(); }
  bool takes_file(const std::filesystem::path& file) const override {
    return original_->takes_file(file);
  }
  double seconds_to_read(const Problem& problem) const override {
    return original_->seconds_to_read(problem);
  }
  State parse_goal(const Problem& problem, std::string_view text) const override {
    return original_->parse_goal(problem, text);
  }
  std::string format(const Problem& problem, StateView state) const override {
    return original_->format(problem, state);
  }
  std::string draw(const Problem& problem, StateView state) const override {
    return original_->draw(problem, state);
  }
  Plan parse_plan(const Problem& problem, std::string_view text) const override {
    return original_->parse_plan(problem, text);
  }
  std::string format_plan(const Problem& problem, const Plan& plan) const override {
    return original_->format_plan(problem, plan);
  }

 protected:
  const Domain& original() const { return *original_; }

 private:
  std::shared_ptr<const Domain> original_;
};

/// For a domain that outlives whatever is given the pointer.
inline std::shared_ptr<const Domain> borrowed(const Domain& domain) {
  return {std::shared_ptr<void>(), &domain};
}

}  // namespace crtr

#include "puzzles/sokoban/pushes.h"

#include <cmath>
#include <limits>

#include "crtr/choice.h"
#include "puzzles/sokoban/analyst.h"
#include "puzzles/sokoban/ends/both_ends.h"
#include "puzzles/sokoban/level.h"
#include "puzzles/sokoban/push_encoding.h"
#include "puzzles/sokoban/push_plans.h"
#include "puzzles/sokoban/varied_levels.h"

namespace crtr::sokoban {
namespace {

/// Taking boxes out measures the level again for each, which is too slow with more.
constexpr std::size_t kMostBoxesSimplified = 64;

class MatchingHeuristic final : public Heuristic {
 public:
  std::size_t efficient_batch() const override { return 1; }

  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) {
      const std::size_t size = query.problem->start.size();
      for (std::size_t i = 0; i < query.count(); ++i)
        query.distances[i] = matching_bound(*query.problem, query.states.subspan(i * size, size));
    }
  }
};

class ByPushes final : public Domain {
 public:
  ByPushes(std::shared_ptr<const Domain> by_steps, std::optional<VariedKind> varied)
      : by_steps_(std::move(by_steps)), varied_(varied) {}

  std::string name() const override { return by_steps_->name(); }
  std::string spec() const override {
    return by_steps_->spec() + (varied_ ? ",moves=pushes,levels=varied" : ",moves=pushes");
  }
  std::string spec_for(const Problem& level) const override {
    return by_steps_->spec_for(level) + ",moves=pushes";
  }

  int move_count(const Problem& level) const override {
    return kDirections * static_cast<int>(box_count(level.start));
  }

  bool apply(const Problem& level, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    Analyst& analyst = Analyst::of(level, state);
    const Push push = push_of(level, state, move);
    if (!std::ranges::binary_search(analyst.pushes(), push)) return false;
    std::ranges::copy(state, child.begin());
    make_push(level, analyst.floor() - analyst.boxes(), push, child);
    return true;
  }

  void expand(const Problem& level, StateView state, Successors& out) const override {
    Analyst& analyst = Analyst::of(level, state);
    const Squares open = analyst.floor() - analyst.boxes();
    for (const Push push : analyst.pushes())
      make_push(level, open, push, out.add(move_of(level, state, push), state));
  }

  bool is_goal(const Problem& level, StateView state) const override {
    return by_steps_->is_goal(level, state);
  }
  std::optional<std::string> why_unsolvable(const Problem& level) const override {
    if (auto reason = by_steps_->why_unsolvable(level)) return reason;
    if (Analyst::of(level, level.start).pushes_left()) return std::nullopt;
    return "the boxes cannot all reach targets of their own";
  }

  Layout layout(const Problem& level) const override { return {level.rows, level.cols, kSights}; }
  void encode(const Problem& level, StateView state, std::span<Cell> cells) const override {
    encode_sights(level, state, cells);
  }
  void encode_goal(const Problem& level, std::span<Cell> cells) const override {
    encode_goal_sights(level, cells);
  }
  std::optional<Cell> padding() const override { return kSolid; }
  std::vector<Cell> anchors() const override { return box_sights(); }
  /// A model of steps reads the same states.
  std::shared_ptr<const Domain> encoding_as(const Layout& input) const override {
    return input.categories == kCodes ? by_steps_ : nullptr;
  }

  std::unique_ptr<Heuristic> plain_heuristic() const override {
    return std::make_unique<MatchingHeuristic>();
  }
  bool has_explorer() const override { return true; }
  std::unique_ptr<Explorer> explorer(const Problem& level,
                                     const Explorer::Rate& rate) const override {
    return explore_from_both_ends(level, rate);
  }
  Plan spell_out(const Problem& level, Plan plan, std::int64_t budget) const override {
    return plan_in_steps(level, plan, budget);
  }
  std::optional<Problem> simplify(const Problem& level, double share, Rng& rng) const override {
    const std::size_t boxes = box_count(level.start);
    if (boxes > kMostBoxesSimplified) return std::nullopt;
    return with_fewer_boxes(level, std::lround(std::ceil(share * static_cast<double>(boxes))), rng);
  }

  Demonstration demonstrate(Rng& rng) const override {
    if (varied_) return generate_varied_level(*varied_, rng);
    auto [level, steps] = by_steps_->demonstrate(rng);
    Plan plan = plan_in_pushes(level, steps);
    return {std::move(level), std::move(plan)};
  }
  Problem generate(Rng& rng) const override {
    return varied_ ? demonstrate(rng).problem : by_steps_->generate(rng);
  }

  void read(Lines& lines, const OnInstance& take) const override { by_steps_->read(lines, take); }
  std::string format(const Problem& level, StateView state) const override {
    return by_steps_->format(level, state);
  }
  Plan parse_plan(const Problem& level, std::string_view text) const override {
    const Plan steps = by_steps_->parse_plan(level, text);
    end_of(*by_steps_, level, steps);
    return plan_in_pushes(level, steps);
  }
  std::string format_plan(const Problem& level, const Plan& plan) const override {
    end_of(*this, level, plan);
    return by_steps_->format_plan(level, plan_in_steps(level, plan, 0));
  }

 private:
  std::shared_ptr<const Domain> by_steps_;
  std::optional<VariedKind> varied_;
};

}  // namespace

std::shared_ptr<const Domain> make_push_domain(std::shared_ptr<const Domain> by_steps,
                                               const LevelKind& kind, Parameters& parameters) {
  const std::string levels = parameters.text("levels").value_or("alike");
  std::optional<VariedKind> varied;
  if (find_choice("levels", levels, name_list("alike", "varied")) == 1)
    varied = VariedKind{kind.size, kind.boxes, kind.plays};
  return std::make_shared<ByPushes>(std::move(by_steps), varied);
}

float matching_bound(const Problem& level, StateView state) {
  const std::optional<int> pushes = Analyst::of(level, state).pushes_left();
  return pushes ? static_cast<float>(*pushes) : std::numeric_limits<float>::infinity();
}

}  // namespace crtr::sokoban

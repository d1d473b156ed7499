#include "domains/pddl/pddl.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/fail.h"
#include "core/watch.h"
#include "domains/pddl/heuristics.h"
#include "domains/pddl/invariants.h"
#include "domains/pddl/plans.h"
#include "domains/pddl/read/read.h"
#include "domains/pddl/why/why.h"
#include "io/checksum.h"
#include "text/strings.h"

namespace crtr::pddl {
namespace {

constexpr std::size_t kBytesBetweenChecks = limits::kMegabyte;

std::shared_ptr<const Rules> rules_in(const Source& source) {
  Rules rules = read_rules(source);
  rules.balances = find_balances(rules);
  return std::make_shared<const Rules>(std::move(rules));
}

/// Of an evenly spaced text. They change no meaning.
std::string without_requirements(std::string_view text) {
  std::string rest;
  for (std::size_t at = 0; (at = text.find(" (:requirements")) != std::string_view::npos;) {
    rest += text.substr(0, at);
    for (int depth = 0; ++at < text.size();) {
      depth += (text[at] == '(' ? 1 : 0) - (text[at] == ')' ? 1 : 0);
      if (depth == 0) break;
    }
    text.remove_prefix(std::min(at + 1, text.size()));
  }
  return rest += text;
}

class Pddl final : public Domain {
 public:
  explicit Pddl(const Source& source)
      : rules_(rules_in(source)),
        text_(evenly_spaced(source.text)),
        tasks_(rules_, crc32c(text_)) {}

  std::string name() const override { return std::string(kName); }
  std::string spec_for(const Problem& /*problem*/) const override {
    return fmt::format("{}:{}", kName, rules_->source);
  }
  std::string rules() const override { return text_; }
  bool has_rules(std::string_view stored) const override {
    return without_requirements(stored) == without_requirements(text_);
  }

  int move_count(const Problem& /*problem*/) const override { return kMostMoves; }
  int moves_in(const Problem& problem, StateView state) const override {
    const Moves& moves = at(problem, state).moves();
    return moves.is_partial() ? kMostMoves : static_cast<int>(moves.size());
  }
  bool apply(const Problem& problem, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    Mover& mover = at(problem, state);
    const std::optional<Step> step = mover.step_of(move);
    if (step) mover.take(*step, child);
    return step.has_value();
  }
  void expand(const Problem& problem, StateView state, Successors& out) const override {
    Mover& mover = at(problem, state);
    const Moves& moves = mover.moves();
    out.partial |= moves.is_partial();
    for (std::size_t move = 0; move < moves.size(); ++move) {
      if (move > 0 && move * state.size() % kBytesBetweenChecks < state.size()) check_stop();
      mover.change(moves[move], out.add(move, mover.state()));
    }
  }
  bool is_goal(const Problem& problem, StateView state) const override {
    return mover_for(problem).is_goal(state);
  }
  std::optional<std::string> why_unsolvable(const Problem& problem) const override {
    return starts_as_stated(problem) ? tasks_.obstacle(problem) : std::nullopt;
  }
  std::optional<std::string> why_no_plan(const Problem& problem) const override {
    if (!starts_as_stated(problem)) return std::nullopt;
    const std::optional<std::string> obstacle = tasks_.obstacle(problem);
    return obstacle ? obstacle : explain_no_plan(mover_for(problem).task());
  }
  bool has_move_costs() const override { return rules_->has_costs; }
  Cost move_cost(const Problem& problem, StateView state, Move move) const override {
    Mover& mover = at(problem, state);
    return mover.cost_of(mover.step_of(move).value()).value();
  }
  Plan cancel_moves(const Problem& problem, Plan plan) const override {
    Mover& mover = mover_for(problem);
    const Steps steps =
        without_needless_steps(mover, problem.start, steps_of(mover, problem.start, plan));
    if (steps.size() == plan.size()) return plan;
    return moves_of(mover, problem.start, steps).value_or(plan);
  }

  Layout layout(const Problem& /*problem*/) const override { return {1, 0, kTermCategories}; }
  void encode(const Problem& /*problem*/, StateView /*state*/,
              std::span<Cell> /*cells*/) const override {
    fail("a PDDL state is not a board of cells");
  }
  void list_terms(const Problem& problem, StateView state, Terms& terms) const override {
    Surroundings& surroundings = tasks_.workspace(problem)->surroundings;
    surroundings.go_to(state);
    surroundings.list(terms);
  }
  std::unique_ptr<Heuristic> sum_of_terms(const RateTerm& rate) const override {
    return term_heuristic(tasks_, rate);
  }
  std::unique_ptr<Heuristic> plain_heuristic() const override { return relaxed_heuristic(tasks_); }
  std::unique_ptr<Adviser> adviser(const Problem& problem) const override {
    return make_adviser(tasks_, problem);
  }

  bool has_file_for_each() const override { return true; }
  bool takes_file(const std::filesystem::path& file) const override {
    if (lowercase(file.extension().string()) != ".pddl") return false;
    Lines lines(file, kLargestFile);
    return !defines_domain(lines);
  }
  void read(Lines& lines, const OnInstance& on_instance) const override {
    Instance instance{std::filesystem::path(lines.source()).filename()};
    try {
      instance.problem = tasks_.read(lines);
    } catch (const Error& error) {
      instance.error = error.what();
    }
    on_instance(std::move(instance));
  }
  double seconds_to_read(const Problem& problem) const override {
    return tasks_.workspace(problem)->entry->seconds_to_read;
  }
  State parse_goal(const Problem& /*problem*/, std::string_view /*text*/) const override {
    fail("a PDDL task states its own goal");
  }
  /// The atoms that are true and can change.
  std::string format(const Problem& problem, StateView state) const override {
    Mover& mover = at(problem, state);
    const Vocabulary& vocabulary = mover.task().vocabulary();
    std::vector<std::string> atoms;
    for (Id predicate = 0; predicate < vocabulary.predicates.size(); ++predicate) {
      const Table& rows = mover.matcher().atoms(predicate);
      for (std::size_t row = 0; row < rows.size(); ++row)
        atoms.push_back(text_of(vocabulary, vocabulary.predicates[predicate].name, rows[row]));
    }
    return fmt::to_string(fmt::join(atoms, " "));
  }
  std::string draw(const Problem& problem, StateView /*state*/) const override {
    const Task& task = mover_for(problem).task();
    return fmt::format("; {}, with {}", task.statement.name,
                       counted(task.vocabulary().objects.size(), "object"));
  }

  Verdict judge(const Problem& problem, std::string_view plan) const override {
    Mover& mover = mover_for(problem);
    return judge_steps(mover, problem.start, read_steps(mover.task(), plan));
  }
  Plan parse_plan(const Problem& problem, std::string_view text) const override {
    Mover& mover = mover_for(problem);
    const Steps steps = read_steps(mover.task(), text);
    if (std::optional<Plan> plan = moves_of(mover, problem.start, steps)) return std::move(*plan);
    const Verdict verdict = judge_steps(mover, problem.start, steps);
    throw ErrorAtLine(verdict.line, verdict.fault.empty()
                                        ? "a state of this plan has too many moves to number"
                                        : verdict.fault);
  }
  std::string format_plan(const Problem& problem, const Plan& plan) const override {
    Mover& mover = mover_for(problem);
    return write_steps(mover.task(), steps_of(mover, problem.start, plan));
  }

 private:
  Mover& mover_for(const Problem& problem) const { return tasks_.workspace(problem)->mover; }
  bool starts_as_stated(const Problem& problem) const {
    return problem.start == mover_for(problem).task().start;
  }
  Mover& at(const Problem& problem, StateView state) const {
    Mover& mover = mover_for(problem);
    mover.stand_at(state);
    return mover;
  }

  std::shared_ptr<const Rules> rules_;
  std::string text_;
  mutable Tasks tasks_;
};

}  // namespace

std::shared_ptr<const Domain> make_domain(Lines& lines) {
  return std::make_shared<Pddl>(read_source(lines));
}

}  // namespace crtr::pddl

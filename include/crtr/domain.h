#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crtr/error.h"
#include "crtr/observations.h"
#include "crtr/rng.h"
#include "crtr/text.h"

namespace crtr {

/// Only what moves change. All states of one problem have the same size.
using State = std::vector<std::uint8_t>;
using StateView = std::span<const std::uint8_t>;
using Move = std::uint16_t;
using Plan = std::vector<Move>;
/// Finite, and never negative.
using Cost = double;

struct Problem {
  int rows = 0;
  int cols = 0;
  std::vector<std::uint8_t> context;  ///< What no move changes: walls, digits, the goal.
  State start;

  bool operator==(const Problem&) const = default;
};

/// A problem and moves that solve it.
struct Demonstration {
  Problem problem;
  Plan plan;
};

/// One entry of a user's file.
struct Instance {
  std::string name;
  Problem problem;
  std::string error;   ///< "file:line: cause" if the entry is invalid, else empty.
  std::string unread;  ///< The limit that ended its reading, if one did. It then has no problem.
  double megabytes_to_read = 0;  ///< They count against the search's memory.
};

using OnInstance = std::function<void(Instance)>;

/// Moves, and the states that they lead to, back to back. The caller owns it, so a search that has
/// warmed up allocates nothing.
struct Successors {
  std::vector<Move> moves;
  std::vector<std::uint8_t> states;
  /// Set by a domain that had no room for some legal moves. Search then proves nothing.
  bool partial = false;

  std::size_t count() const { return moves.size(); }
  StateView state(std::size_t index) const {
    const std::size_t size = states.size() / moves.size();
    return StateView(states).subspan(index * size, size);
  }
  /// Appends a copy of `state`, and returns it to be changed until the next is added.
  std::span<std::uint8_t> add(Move move, StateView state) {
    moves.push_back(move);
    states.insert(states.end(), state.begin(), state.end());
    return std::span(states).last(state.size());
  }
  void clear() {
    moves.clear();
    states.clear();
    partial = false;
  }
};

/// A problem with the usual goal, in place of one with another. A plan for `problem`, followed by
/// `last_moves`, solves the other.
struct Relabelled {
  Problem problem;
  Plan last_moves;
};

/// Thrown when a domain is asked for demonstrations or problems that it has no way to make.
class NoGenerator : public Error {
 public:
  using Error::Error;
};

/// How a written plan stands up to the rules.
struct Verdict {
  std::string fault;  ///< Empty if the plan is legal and reaches the goal.
  std::size_t length = 0;
  Cost cost = 0;
  std::size_t line = 0;  ///< Of the fault, counted from 0.
};

/// An Error in a text of several lines.
class ErrorAtLine : public Error {
 public:
  ErrorAtLine(std::size_t at, const std::string& cause) : Error(cause), line(at) {}

  std::size_t line;  ///< Counted from 0.
};

using RateTerm = std::function<float(std::span<const Cell>)>;

class Adviser;
class Heuristic;

/// The rules, generators and notation of a family of problems. Immutable, so threads share it.
class Domain {
 public:
  virtual ~Domain() = default;

  virtual std::string name() const = 0;
  /// The name with the parameters that make `make_domain` rebuild this domain.
  virtual std::string spec() const { return name(); }
  /// What to pass to `crtr train` for a model that takes `problem`.
  virtual std::string spec_for(const Problem& /*problem*/) const { return spec(); }
  /// Rules that came from a file. A model keeps them, and refuses a domain that has others.
  virtual std::string rules() const { return {}; }
  /// Whether `stored`, which some domain gave as its `rules`, means the same as this one's.
  virtual bool has_rules(std::string_view stored) const { return stored == rules(); }

  /// Moves are numbered from 0. Not all need be legal in a given state.
  virtual int move_count(const Problem& problem) const = 0;
  /// Writes the result of `move` to `child`, or returns false if the move is illegal.
  virtual bool apply(const Problem& problem, StateView state, Move move,
                     std::span<std::uint8_t> child) const = 0;
  virtual bool is_goal(const Problem& problem, StateView state) const = 0;
  /// A reason, if a quick test proves that there is no plan.
  virtual std::optional<std::string> why_unsolvable(const Problem& /*problem*/) const {
    return std::nullopt;
  }
  /// The cause in the user's own words, once a search has proved that there is no plan.
  virtual std::optional<std::string> why_no_plan(const Problem& /*problem*/) const {
    return std::nullopt;
  }
  /// A plan with the same effect, less any moves that the rules say cancel.
  virtual Plan cancel_moves(const Problem& /*problem*/, Plan plan) const { return plan; }

  virtual Layout layout(const Problem& problem) const = 0;
  virtual void encode(const Problem& problem, StateView state, std::span<Cell> cells) const = 0;
  /// Where the goal is only a test, the default is a fixed pattern of cells, whose place among the
  /// states a model learns like any other's.
  virtual void encode_goal(const Problem& problem, std::span<Cell> cells) const;
  /// The cell that can surround a board without changing the problem, if there is one.
  virtual std::optional<Cell> padding() const { return std::nullopt; }
  /// The kinds of cell that move, on which the window encoder centres its windows.
  virtual std::vector<Cell> anchors() const { return {}; }
  /// For a domain with several encodings: its twin that encodes as `input`, if it does not itself.
  virtual std::shared_ptr<const Domain> encoding_as(const Layout& /*input*/) const {
    return nullptr;
  }

  /// A training trajectory of at least one move. Without it, training teaches itself.
  virtual Demonstration demonstrate(Rng& rng) const;
  /// A solvable test problem.
  virtual Problem generate(Rng& rng) const { return demonstrate(rng).problem; }

  // Notation is optional. Without it nothing can be parsed, and states and moves print as numbers.
  /// Hands over each instance as soon as it is read, so that a file may hold any number.
  virtual void read(Lines& lines, const OnInstance& on_instance) const;
  /// All that `read` finds.
  std::vector<Instance> parse(const Text& text) const;
  /// The notation that `read` takes.
  virtual std::string format(const Problem& problem, StateView state) const;
  /// A picture for people.
  virtual std::string draw(const Problem& problem, StateView state) const {
    return format(problem, state);
  }
  virtual Plan parse_plan(const Problem& problem, std::string_view text) const;
  virtual std::string format_plan(const Problem& problem, const Plan& plan) const;

  /// Appends the legal moves, in increasing order, and their results. The default tries each move
  /// with `apply`, which is slow where few of many moves are legal.
  virtual void expand(const Problem& problem, StateView state, Successors& out) const;
  /// Whether some move costs other than 1. Only then is `move_cost` asked.
  virtual bool has_move_costs() const { return false; }
  virtual Cost move_cost(const Problem& /*problem*/, StateView /*state*/, Move /*move*/) const {
    return 1;
  }

  /// The state of `problem` that `text` describes. By default the text is an instance on the same
  /// board. Throws Error if it is not.
  virtual State parse_goal(const Problem& problem, std::string_view text) const;
  /// Where renaming the pieces turns `goal` into the usual goal, the renamed problem. Any model can
  /// then solve it.
  virtual std::optional<Relabelled> relabel(const Problem& /*problem*/, StateView /*goal*/) const {
    return std::nullopt;
  }

  // Two ways to easier problems, for training that teaches itself.
  /// A goal, from which walks lead to states that are near one.
  virtual std::optional<State> goal_state(const Problem& /*problem*/) const { return std::nullopt; }
  /// A problem with about `share` of this one's work, such as that share of its boxes.
  virtual std::optional<Problem> simplify(const Problem& /*problem*/, double /*share*/,
                                          Rng& /*rng*/) const {
    return std::nullopt;
  }

  /// What guides a search with learning off. The default rates all states alike.
  virtual std::unique_ptr<Heuristic> plain_heuristic() const;
  /// For a model that was trained on `spec` with larger moves, such as pushes in place of steps:
  /// the domain that has those. It takes the same problems.
  virtual std::shared_ptr<const Domain> with_moves_of(std::string_view /*spec*/) const {
    return nullptr;
  }
  /// On such a domain, the plan in the small moves. `budget` is the shortener's, and with
  /// none the moves are those that `format_plan` writes.
  virtual Plan spell_out(const Problem& /*problem*/, Plan plan, std::int64_t /*budget*/) const {
    return plan;
  }

  /// For a domain that numbers the moves of each state anew: how many this one has.
  virtual int moves_in(const Problem& problem, StateView /*state*/) const {
    return move_count(problem);
  }
  /// Help for the lazy search, if the domain has any.
  virtual std::unique_ptr<Adviser> adviser(const Problem& problem) const;

  // In place of `encode`, where the layout is one of terms.
  /// Adds the terms of one observation. The goal has none.
  virtual void list_terms(const Problem& problem, StateView state, Terms& terms) const;
  /// Rates a state by the sum of `rate` over those terms, which it updates as states change.
  virtual std::unique_ptr<Heuristic> sum_of_terms(const RateTerm& rate) const;

  /// Replays a plan as it is written. Throws Error for text that is no plan at all.
  virtual Verdict judge(const Problem& problem, std::string_view plan) const;
  /// Whether an instance is a whole file, and so is a plan.
  virtual bool has_file_for_each() const { return false; }
  /// Whether a file that lies in a folder of instances is to be read as such.
  virtual bool takes_file(const std::filesystem::path& /*file*/) const { return true; }
  /// Where reading a problem takes long, that time. It counts against the search's `seconds`.
  virtual double seconds_to_read(const Problem& /*problem*/) const { return 0; }
};

/// The same rules, with `goal` as the only goal state.
std::shared_ptr<const Domain> with_goal(std::shared_ptr<const Domain> domain, State goal);

/// Builds a domain from "name", "name:key=value,key=value", "perm:FILE" or "pddl:FILE". Parameters
/// missing from `spec` come from `defaults`, in the same "key=value" notation.
std::shared_ptr<const Domain> make_domain(std::string_view spec, std::string_view defaults = "");
/// The built-in domains that need no file.
std::vector<std::string_view> domain_names();
/// The part of a spec before its parameters.
std::string_view domain_name(std::string_view spec);

/// Adds what a network sees of a state, or of the goal, in the form that `out`'s layout asks for.
void observe(const Domain& domain, const Problem& problem, StateView state, Observations& out);
void observe_goal(const Domain& domain, const Problem& problem, Observations& out);

/// Every state along `plan`, the start included. Throws Error at an illegal move.
std::vector<State> replay(const Domain& domain, const Problem& problem, const Plan& plan);

/// The last of those states.
State end_of(const Domain& domain, const Problem& problem, const Plan& plan);

/// The sum of the moves' costs, which is their number where they have none.
Cost plan_cost(const Domain& domain, const Problem& problem, const Plan& plan);

/// Number `index` of those that `generate_problems` makes.
Problem generate_problem(const Domain& domain, std::size_t index, std::uint64_t seed,
                         Stream stream = Stream::test);
/// Adds the next of those that `generate_trajectories` makes.
void add_trajectory(Trajectories& trajectories, const Domain& domain, std::uint64_t seed,
                    Stream stream = Stream::test);

std::vector<Problem> generate_problems(const Domain& domain, std::size_t count, std::uint64_t seed,
                                       Stream stream = Stream::test);
Trajectories generate_trajectories(const Domain& domain, std::size_t count, std::uint64_t seed,
                                   Stream stream = Stream::test);

}  // namespace crtr

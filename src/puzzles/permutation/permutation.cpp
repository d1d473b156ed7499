#include "puzzles/permutation/permutation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/fail.h"
#include "crtr/choice.h"
#include "domain/only_instance.h"
#include "method/portrait.h"
#include "puzzles/board.h"
#include "puzzles/permutation/group.h"
#include "puzzles/permutation/instances.h"
#include "puzzles/permutation/turns.h"
#include "puzzles/plans_from_moves.h"
#include "text/strings.h"

namespace crtr::perm {
namespace {

void read_labels(StateView state, std::span<Cell> labels) {
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = cell_at(state, i);
}

void write_labels(std::span<const Cell> labels, std::span<std::uint8_t> state) {
  for (std::size_t i = 0; i < labels.size(); ++i) set_cell_at(state, i, labels[i]);
}

class PermutationPuzzle final : public Domain {
 public:
  PermutationPuzzle(Puzzle puzzle, std::string source, Parameters& parameters)
      : puzzle_(std::move(puzzle)),
        source_(std::move(source)),
        arrangements_(puzzle_.goal),
        group_(distinct_moves(), arrangements_.goal()),
        goal_(problem_from(group_.goal(), 0).start),
        wildcards_(parameters.number("wildcards", 0, kMostPlaces).value_or(0)),
        plans_(parameters, [&] { return as_permutations(); }) {
    if (find_choice("cells", parameters.text("cells").value_or("places"),
                    name_list("places", "pieces")) == 1)
      pieces_ = portrait();
    const auto walk = parameters.number("walk", 1, 100000);
    // Walks wander, so they need more steps than plans do.
    walk_ =
        walk ? *walk : static_cast<int>(std::clamp(2 * group_.estimate_diameter(), 4.0, 1000.0));
    scramble_ = parameters.number("scramble", 1, 10000000).value_or(20 * walk_);
  }

  std::string name() const override { return "perm"; }
  std::string spec() const override {
    return fmt::format("perm:walk={},scramble={},wildcards={}{}{}", walk_, scramble_, wildcards_,
                       pieces_ ? ",cells=pieces" : "", plans_.in_spec());
  }
  std::string spec_for(const Problem& /*problem*/) const override { return source_; }
  std::string rules() const override { return to_json(puzzle_); }

  int move_count(const Problem& /*problem*/) const override {
    return static_cast<int>(names_.size());
  }

  bool apply(const Problem& /*problem*/, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    const Permutation& from = group_.moves()[move];
    for (std::size_t i = 0; i < from.size(); ++i)
      std::copy_n(&state[2 * from[i]], 2, &child[2 * i]);
    return true;
  }

  bool is_goal(const Problem& problem, StateView state) const override {
    int wildcards = cell_at(problem.context, 0);
    for (int i = 0; i < problem.cols && wildcards >= 0; ++i)
      wildcards -= cell_at(state, i) != cell_at(goal_, i) ? 1 : 0;
    return wildcards >= 0;
  }

  std::optional<std::string> why_unsolvable(const Problem& problem) const override {
    Kinds start(problem.cols);
    read_labels(problem.start, start);
    return group_.why_unsolvable(start, cell_at(problem.context, 0));
  }

  /// Possible if the places that share a label in `goal` are those that do in the puzzle's own.
  std::optional<Relabelled> relabel(const Problem& problem, StateView goal) const override {
    std::map<int, Cell> renamed;
    for (int place = 0; place < problem.cols; ++place) {
      const Cell own = group_.goal()[place];
      if (renamed.emplace(cell_at(goal, place), own).first->second != own) return std::nullopt;
    }
    Kinds start(problem.cols);
    for (int place = 0; place < problem.cols; ++place)
      start[place] = renamed[cell_at(problem.start, place)];
    return Relabelled{problem_from(start, 0)};
  }

  std::optional<State> goal_state(const Problem& /*problem*/) const override { return goal_; }

  std::optional<Permutations> permutations(const Problem& /*problem*/) const override {
    return as_permutations();
  }

  bool is_beyond_walks() const override {
    // A model of walks solves puzzles up to about here, after minutes of training.
    constexpr double kMostLogArrangements = 60;
    constexpr double kLongestDiameter = 80;
    return group_.moves().size() <= method::Pieces::kMostMoves &&
           group_.goal().size() <= method::Pieces::kMostPlaces &&
           (group_.log_arrangements() > kMostLogArrangements ||
            group_.estimate_diameter() > kLongestDiameter);
  }

  Layout layout(const Problem& problem) const override {
    return pieces_ ? pieces_->layout() : Layout{1, problem.cols, arrangements_.kinds()};
  }

  std::shared_ptr<const Domain> encoding_as(const Layout& input) const override {
    const Problem solved = problem_from(group_.goal(), 0);
    if (input == layout(solved)) return nullptr;
    auto other = std::make_shared<PermutationPuzzle>(*this);
    other->pieces_ = pieces_ ? std::nullopt : portrait();
    return other;
  }

  void encode(const Problem& /*problem*/, StateView state, std::span<Cell> cells) const override {
    if (!pieces_) return read_labels(state, cells);
    pieces_->encode([&](int place) { return cell_at(state, place); }, cells);
  }

  void encode_goal(const Problem& problem, std::span<Cell> cells) const override {
    encode(problem, goal_, cells);
  }

  Demonstration demonstrate(Rng& rng) const override {
    if (plans_.are_random()) return walk_back(walk_, rng);
    return plans_.demonstrate(problem_from(group_.goal(), wildcards_), walk_, rng);
  }

  Problem generate(Rng& rng) const override {
    // If every move is odd, a fixed length would reach only half of the states.
    return walk_back(scramble_ + rng.between(0, scramble_ > walk_ ? 1 : 0), rng).problem;
  }

  void read(Lines& lines, const OnInstance& on_instance) const override {
    read_instances(puzzle_, wildcards_, lines, on_instance);
  }

  State parse_goal(const Problem& /*problem*/, std::string_view text) const override {
    return only_instance(*this, "the goal", text).start;
  }

  std::string format(const Problem& problem, StateView state) const override {
    return join_cells(problem, " ", "",
                      [&](int place) { return arrangements_.label_of(cell_at(state, place)); });
  }

  Plan parse_plan(const Problem& /*problem*/, std::string_view text) const override {
    if (!puzzle_.orbits.empty()) return spell_out_turns(text);
    Plan plan;
    for (const std::string_view word : split(text, " \t,")) {
      // Kaggle joins moves with dots.
      for (const std::string_view name :
           move_of_.contains(word) ? std::vector{word} : split(word, ".")) {
        if (!move_of_.contains(name))
          find_choice("move", name,
                      std::vector<std::string_view>(puzzle_.names.begin(), puzzle_.names.end()));
        plan.push_back(move_of_.find(name)->second);
      }
    }
    return plan;
  }

  std::string format_plan(const Problem& /*problem*/, const Plan& plan) const override {
    std::vector<std::string_view> names;
    for (const Move move : plan) names.emplace_back(names_[move]);
    return fmt::to_string(fmt::join(names, " "));
  }

 private:
  Permutations as_permutations() const {
    return {group_.moves(), group_.goal(), read_labels, write_labels};
  }

  /// None where a model could not tell by its layout whether it reads this or the labels.
  std::optional<method::Portrait> portrait() const {
    method::Portrait pieces(as_permutations());
    const Layout of_labels{1, static_cast<int>(group_.goal().size()), arrangements_.kinds()};
    if (pieces.layout().size() == 0 || pieces.layout() == of_labels) return std::nullopt;
    return pieces;
  }

  /// A move that the file repeats is searched once, and keeps all its names.
  std::vector<Permutation> distinct_moves() {
    std::map<Permutation, Move> numbers;
    std::vector<Permutation> moves;
    for (std::size_t i = 0; i < puzzle_.moves.size(); ++i) {
      const auto [entry, fresh] = numbers.emplace(puzzle_.moves[i], moves.size());
      move_of_[puzzle_.names[i]] = entry->second;
      if (!fresh) continue;
      moves.push_back(puzzle_.moves[i]);
      names_.push_back(puzzle_.names[i]);
    }
    return moves;
  }

  /// "U2" is two moves, and "U3" one if the puzzle has its inverse.
  Plan spell_out_turns(std::string_view text) const {
    constexpr std::size_t kLongestPlan = 1 << 21;
    Plan plan;
    for (const auto [named, times] : parse_turns(puzzle_, text)) {
      const Permutation& move = puzzle_.moves[named];
      const auto back = std::ranges::find(group_.moves(), inverse(move));
      const int order = order_of(move);
      int count = (times % order + order) % order;
      const bool undoes = back != group_.moves().end() && 2 * count > order;
      if (undoes) count = order - count;
      if (plan.size() + count > kLongestPlan) fail("the plan is over {} moves", kLongestPlan);
      plan.insert(plan.end(), count,
                  undoes ? back - group_.moves().begin() : move_of_.at(puzzle_.names[named]));
    }
    return plan;
  }

  Demonstration walk_back(int length, Rng& rng) const {
    auto [start, plan] = group_.walk_back(length, rng);
    return {problem_from(start, wildcards_), std::move(plan)};
  }

  Puzzle puzzle_;
  std::string source_;
  Arrangements arrangements_;
  ByName<Move> move_of_;
  std::vector<std::string> names_;
  Group group_;
  State goal_;
  int wildcards_;
  PlansFromMoves plans_;
  std::optional<method::Portrait> pieces_;  ///< If the network reads those in place of the labels.
  int walk_;
  int scramble_;
};

}  // namespace

std::shared_ptr<const Domain> make_domain(Puzzle puzzle, std::string source,
                                          Parameters& parameters) {
  return std::make_shared<PermutationPuzzle>(std::move(puzzle), std::move(source), parameters);
}

}  // namespace crtr::perm

#include "domains/permutation/permutation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/fail.h"
#include "crtr/choice.h"
#include "domains/board.h"
#include "domains/only_instance.h"
#include "domains/permutation/group.h"
#include "domains/permutation/kaggle.h"
#include "text/strings.h"

namespace crtr::perm {
namespace {

template <class Value>
using ByName = std::map<std::string, Value, std::less<>>;

/// Labels are numbered in the order that the goal first has them.
ByName<Cell> number_labels(const Labels& goal) {
  ByName<Cell> kinds;
  for (const std::string& label : goal) kinds.emplace(label, kinds.size());
  return kinds;
}

/// A state is each place's kind, in two bytes. The context is the count of wildcards.
class PermutationPuzzle final : public Domain {
 public:
  PermutationPuzzle(Puzzle puzzle, std::string source, Parameters& parameters)
      : puzzle_(std::move(puzzle)),
        source_(std::move(source)),
        kind_of_(number_labels(puzzle_.goal)),
        group_(distinct_moves(), kinds_of(puzzle_.goal, kind_of_)),
        labels_(kind_of_.size()),
        goal_(problem_from(group_.goal(), 0).start),
        wildcards_(parameters.number("wildcards", 0, kMostPlaces).value_or(0)) {
    for (const auto& [label, kind] : kind_of_) labels_[kind] = label;
    const auto walk = parameters.number("walk", 1, 100000);
    // Walks wander, so they need more steps than plans do.
    walk_ =
        walk ? *walk : static_cast<int>(std::clamp(2 * group_.estimate_diameter(), 4.0, 1000.0));
    scramble_ = parameters.number("scramble", 1, 10000000).value_or(20 * walk_);
  }

  std::string name() const override { return "perm"; }
  std::string spec() const override {
    return fmt::format("perm:walk={},scramble={},wildcards={}", walk_, scramble_, wildcards_);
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
    encode(problem, problem.start, start);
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

  Layout layout(const Problem& problem) const override {
    return {1, problem.cols, static_cast<int>(labels_.size())};
  }

  void encode(const Problem& /*problem*/, StateView state, std::span<Cell> cells) const override {
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = cell_at(state, i);
  }

  void encode_goal(const Problem& problem, std::span<Cell> cells) const override {
    encode(problem, goal_, cells);
  }

  Demonstration demonstrate(Rng& rng) const override { return walk_back(walk_, rng); }

  Problem generate(Rng& rng) const override {
    // If every move is odd, a fixed length would reach only half of the states.
    return walk_back(scramble_ + rng.between(0, scramble_ > walk_ ? 1 : 0), rng).problem;
  }

  void read(Lines& lines, const OnInstance& on_instance) const override {
    if (is_kaggle(lines)) return read_kaggle_instances(lines, on_instance);
    std::size_t count = 0;
    while (const auto line = lines.take()) {
      const Labels labels = split_labels(*line);
      if (labels.empty() || is_comment(labels)) continue;
      Instance instance{std::to_string(++count)};
      try {
        instance.problem = checked(kinds_of(spelled_out(labels), kind_of_), wildcards_);
      } catch (const Error& error) {
        instance.error = lines.at(lines.taken() - 1, error.what());
      }
      on_instance(std::move(instance));
    }
  }

  State parse_goal(const Problem& /*problem*/, std::string_view text) const override {
    return only_instance(*this, "the goal", text).start;
  }

  std::string format(const Problem& problem, StateView state) const override {
    return join_cells(problem, " ", "", [&](int place) { return labels_[cell_at(state, place)]; });
  }

  Plan parse_plan(const Problem& /*problem*/, std::string_view text) const override {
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

  /// A row that starts with a spreadsheet's #N/A is not one.
  bool is_comment(const Labels& words) const {
    return words[0].starts_with('#') && !kind_of_.contains(words[0]) &&
           (words[0] == "#" || words.size() != puzzle_.goal.size());
  }

  /// Parts labels that are run together, and reads "3.0" as a spreadsheet meant it.
  Labels spelled_out(Labels labels) const {
    if (labels.size() == 1 && labels[0].size() == puzzle_.goal.size()) {
      const std::string letters = labels[0];
      labels.clear();
      for (const char letter : letters) labels.emplace_back(1, letter);
    }
    for (std::string& label : labels) {
      const auto number = kind_of_.contains(label) ? std::nullopt : parse_number<double>(label);
      if (number && kind_of_.contains(fmt::to_string(*number))) label = fmt::to_string(*number);
    }
    return labels;
  }

  Kinds kinds_of(const Labels& labels, const ByName<Cell>& known) const {
    if (labels.size() != puzzle_.goal.size())
      fail("expected {} labels, not {}", puzzle_.goal.size(), labels.size());
    Kinds kinds;
    for (const std::string& label : labels) {
      const auto found = known.find(label);
      if (found == known.end()) {
        fail("the goal, {} to {}, has no label '{}'; give another with goal=", puzzle_.goal.front(),
             puzzle_.goal.back(), label);
      }
      kinds.push_back(found->second);
    }
    return kinds;
  }

  static Problem problem_from(const Kinds& kinds, int wildcards) {
    Problem problem{1, static_cast<int>(kinds.size()), State(2), State(2 * kinds.size())};
    set_cell_at(problem.context, 0, wildcards);
    for (std::size_t i = 0; i < kinds.size(); ++i) set_cell_at(problem.start, i, kinds[i]);
    return problem;
  }

  Problem checked(const Kinds& kinds, int wildcards) const {
    std::vector<int> surplus(labels_.size());
    for (const Cell kind : kinds) ++surplus[kind];
    for (const Cell kind : group_.goal()) --surplus[kind];
    if (const auto most = std::ranges::max_element(surplus); *most > 0) {
      const auto kind = static_cast<Cell>(most - surplus.begin());
      fail("label {} appears {} times, and in the goal {}", labels_[kind],
           std::ranges::count(kinds, kind), std::ranges::count(group_.goal(), kind));
    }
    return problem_from(kinds, wildcards);
  }

  void read_kaggle_instances(Lines& lines, const OnInstance& on_instance) const {
    if (puzzle_.kaggle_type.empty())
      throw Error(lines.at(
          0, "these are Kaggle's puzzles; name one as the domain, as in perm:puzzles.csv,id=0"));
    read_kaggle_rows(lines, [&](const KaggleRow& row) {
      const bool ours = row.type == puzzle_.kaggle_type;
      // A row of our size and of no known type is more likely mistyped than meant for another
      // puzzle.
      const bool mistyped = !ours && row.goal.size() == puzzle_.goal.size() &&
                            std::ranges::count(puzzle_.kaggle_types, row.type) == 0;
      if (row.error.empty() && !ours && !mistyped) return;
      Instance instance{row.id};
      try {
        if (!row.error.empty()) throw Error(row.error);
        if (mistyped)
          fail("the file of moves has no type {:?}; is it {}?", row.type, puzzle_.kaggle_type);
        // A goal that only renames the labels is the same puzzle.
        const ByName<Cell> own = number_labels(row.goal);
        if (kinds_of(row.goal, own) != group_.goal())
          fail("this row has another goal, which needs a model of its own: choose it with id={}",
               row.id);
        instance.problem = checked(kinds_of(row.start, own), row.wildcards);
      } catch (const Error& error) {
        instance.error = lines.at(row.line, error.what());
      }
      on_instance(std::move(instance));
    });
  }

  Demonstration walk_back(int length, Rng& rng) const {
    auto [start, plan] = group_.walk_back(length, rng);
    return {problem_from(start, wildcards_), std::move(plan)};
  }

  Puzzle puzzle_;
  std::string source_;
  ByName<Cell> kind_of_;
  ByName<Move> move_of_;
  std::vector<std::string> names_;
  Group group_;
  Labels labels_;
  State goal_;
  int wildcards_;
  int walk_;
  int scramble_;
};

}  // namespace

std::shared_ptr<const Domain> make_domain(Puzzle puzzle, std::string source,
                                          Parameters& parameters) {
  return std::make_shared<PermutationPuzzle>(std::move(puzzle), std::move(source), parameters);
}

}  // namespace crtr::perm

#include "puzzles/permutation/instances.h"

#include <algorithm>

#include "core/fail.h"
#include "core/limits.h"
#include "puzzles/board.h"
#include "puzzles/permutation/kaggle.h"
#include "puzzles/permutation/pieces.h"
#include "text/strings.h"

namespace crtr::perm {
namespace {

class InstanceReader {
 public:
  InstanceReader(const Puzzle& puzzle, int wildcards, Lines& lines, const OnInstance& on_instance)
      : puzzle_(puzzle),
        arrangements_(puzzle.goal),
        wildcards_(wildcards),
        lines_(lines),
        on_instance_(on_instance) {}

  void read() {
    if (is_kaggle(lines_)) return read_kaggle_instances();
    while (lines_.peek() != nullptr) {
      if (puzzle_.orbits.empty() || !take_pieces()) take_labels();
    }
  }

 private:
  /// Takes a ksolve scramble or a KPattern, if one comes next.
  bool take_pieces() {
    const std::size_t line = lines_.taken();
    if (auto scramble = take_ksolve_scramble(puzzle_, lines_)) {
      add(scramble->name, line, [&] { return scramble->labels; }, scramble->error);
      return true;
    }
    if (!trim(*lines_.peek()).starts_with('{')) return false;
    const std::string object = take_object();
    add("", line, [&] { return parse_kpattern(puzzle_, object); });
    return true;
  }

  void take_labels() {
    const std::string line = lines_.take().value_or("");
    const Labels labels = split_labels(line);
    if (labels.empty() || is_comment(labels)) return;
    const auto is_label = [&](const std::string& word) { return arrangements_.has(word); };
    const bool is_scramble = !puzzle_.orbits.empty() && std::ranges::none_of(labels, is_label);
    if (is_scramble && trim(line).starts_with("//")) return;
    add("", lines_.taken() - 1,
        [&] { return is_scramble ? scrambled_by(puzzle_, line) : spelled_out(labels); });
  }

  /// The lines up to the one that closes the first brace.
  std::string take_object() {
    std::string object;
    for (std::ptrdiff_t open = 0; (object.empty() || open > 0) && lines_.peek() != nullptr &&
                                  object.size() < limits::kInstanceLine;) {
      const std::string line = lines_.take().value_or("");
      open += std::ranges::count(line, '{') - std::ranges::count(line, '}');
      object += line;
    }
    return object;
  }

  void add(const std::string& name, std::size_t line, const std::function<Labels()>& labels,
           const std::string& error = "") {
    ++count_;
    Instance instance{name.empty() ? std::to_string(count_) : name, {}, error};
    try {
      if (error.empty()) instance.problem = arrangements_.problem_of(labels(), wildcards_);
    } catch (const Error& fault) {
      instance.error = lines_.at(line, fault.what());
    }
    on_instance_(std::move(instance));
  }

  /// A row that starts with a spreadsheet's #N/A is not one.
  bool is_comment(const Labels& words) const {
    return words[0].starts_with('#') && !arrangements_.has(words[0]) &&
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
      const auto number = arrangements_.has(label) ? std::nullopt : parse_number<double>(label);
      if (number && arrangements_.has(fmt::to_string(*number))) label = fmt::to_string(*number);
    }
    return labels;
  }

  void read_kaggle_instances() const {
    if (puzzle_.kaggle_type.empty())
      throw Error(lines_.at(
          0, "these are Kaggle's puzzles; name one as the domain, as in perm:puzzles.csv,id=0"));
    read_kaggle_rows(lines_, [&](const KaggleRow& row) {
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
        if (row.goal.size() != puzzle_.goal.size())
          fail("expected {} labels, not {}", puzzle_.goal.size(), row.goal.size());
        // A goal that only renames the labels is the same puzzle.
        const Arrangements own(row.goal);
        if (own.goal() != arrangements_.goal())
          fail("this row has another goal, which needs a model of its own: choose it with id={}",
               row.id);
        instance.problem = own.problem_of(row.start, row.wildcards);
      } catch (const Error& error) {
        instance.error = lines_.at(row.line, error.what());
      }
      on_instance_(std::move(instance));
    });
  }

  const Puzzle& puzzle_;
  Arrangements arrangements_;
  int wildcards_;
  Lines& lines_;
  const OnInstance& on_instance_;
  std::size_t count_ = 0;
};

}  // namespace

Problem problem_from(const Kinds& kinds, int wildcards) {
  Problem problem{1, static_cast<int>(kinds.size()), State(2), State(2 * kinds.size())};
  set_cell_at(problem.context, 0, wildcards);
  for (std::size_t i = 0; i < kinds.size(); ++i) set_cell_at(problem.start, i, kinds[i]);
  return problem;
}

Arrangements::Arrangements(const Labels& goal) {
  for (const std::string& label : goal) {
    const auto [entry, fresh] = kind_of_.emplace(label, labels_.size());
    if (fresh) labels_.push_back(label);
    goal_.push_back(entry->second);
  }
}

Problem Arrangements::problem_of(const Labels& start, int wildcards) const {
  if (start.size() != goal_.size()) fail("expected {} labels, not {}", goal_.size(), start.size());
  Kinds kinds;
  std::vector<int> surplus(labels_.size());
  for (const std::string& label : start) {
    const auto found = kind_of_.find(label);
    if (found == kind_of_.end()) {
      fail("the goal, {} to {}, has no label '{}'; give another with goal=", labels_.front(),
           labels_[goal_.back()], label);
    }
    ++surplus[kinds.emplace_back(found->second)];
  }
  for (const Cell kind : goal_) --surplus[kind];
  if (const auto most = std::ranges::max_element(surplus); *most > 0) {
    const auto kind = static_cast<Cell>(most - surplus.begin());
    fail("label {} appears {} times, and in the goal {}", labels_[kind],
         std::ranges::count(kinds, kind), std::ranges::count(goal_, kind));
  }
  return problem_from(kinds, wildcards);
}

void read_instances(const Puzzle& puzzle, int wildcards, Lines& lines,
                    const OnInstance& on_instance) {
  InstanceReader(puzzle, wildcards, lines, on_instance).read();
}

}  // namespace crtr::perm

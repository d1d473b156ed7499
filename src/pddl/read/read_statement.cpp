#include <algorithm>
#include <bit>

#include "core/key_table.h"
#include "core/watch.h"
#include "pddl/read/charges.h"
#include "pddl/read/declarations.h"
#include "pddl/read/definition.h"
#include "pddl/read/formulas.h"
#include "pddl/read/read.h"
#include "text/strings.h"

namespace crtr::pddl {
namespace {

class FirstStateReader {
 public:
  explicit FirstStateReader(Statement& task) : task_(task), reader_(task.vocabulary, none_) {
    for (const Symbol& predicate : task_.vocabulary.predicates)
      task_.facts.emplace_back(predicate.types.size());
    for (const Symbol& function : task_.vocabulary.functions)
      task_.values.emplace_back(function.types.size() + 1);
  }

  void read(Expr section) {
    add_all(section);
    for (Table& table : task_.facts) table.sort();
    for (const Expr fact : negated_) reads_whole([&] { check_false(fact.operands(1)[0]); });
  }

 private:
  void add_all(Expr list) {
    bool follows_word = false;
    for (const Expr fact : list.operands()) {
      check_stop_at(++count_);
      // Of "at mini a" without its brackets, only the first word is a mistake.
      if (std::exchange(follows_word, !fact.is_list()) && !fact.is_list()) continue;
      reads_whole([&] { add(fact); });
    }
  }

  void add(Expr fact) {
    const std::string_view head = fact.head();
    if (head == "=") return add_value(fact);
    if (head == "not") return negated_.push_back(fact);
    if (head == "and" && !task_.vocabulary.predicates.find(head)) return add_all(fact);
    if (head == "at") {
      const std::vector<Expr> items = fact.items();
      if (items.back().is_list() && parse_number<double>(items[1].word()))
        fact.reject("timed initial literals are not supported");
    }
    const bool is_formula =
        head == "or" || head == "forall" || head == "oneof" || head == "unknown";
    if (is_formula && !task_.vocabulary.predicates.find(head))
      fact.reject("{} cannot stand in :init, which lists the atoms that are true", fact.shown());
    const std::optional<Atom> atom = reader_.atom(fact);
    if (!atom) return;
    if (task_.vocabulary.predicates[atom->symbol].role == Role::derived)
      fact.reject("{} is derived, so it cannot be given", fact.shown());
    task_.facts[atom->symbol].add(objects_of(*atom));
  }

  void add_value(Expr assignment) {
    const std::vector<Expr> sides = assignment.operands(2);
    if (is_total_cost(sides[0])) {
      if (read_number(sides[1]) != 0) sides[1].reject("(total-cost) must start at 0");
      return;
    }
    const std::optional<Atom> function = reader_.function(sides[0]);
    if (!function) return;
    const double number = task_.vocabulary.functions[function->symbol].is_charged
                              ? read_cost(sides[1])
                              : read_number(sides[1]);
    const auto [place, is_new] =
        places_.insert(mixed(0, std::bit_cast<std::uint64_t>(number)), task_.numbers.size());
    if (is_new) task_.numbers.push_back(number);
    std::vector<Object> row = objects_of(*function);
    const auto [earlier, fresh] = values_.insert(hash_of(row, function->symbol), place);
    if (earlier != place) {
      sides[0].reject(
          "{} is given two values",
          shown_atom(task_.vocabulary, spelt(task_.vocabulary.functions[function->symbol]), row));
    }
    row.push_back(place);
    if (fresh) task_.values[function->symbol].add(row);
  }

  void check_false(Expr fact) {
    check_stop_at(++count_);
    const std::optional<Atom> atom = reader_.atom(fact);
    if (!atom) return;
    const std::vector<Object> row = objects_of(*atom);
    if (!indexes_.of(task_.facts[atom->symbol], ~Columns{0}).find(row.data()).empty()) {
      fact.reject(
          "{} is given as both true and false",
          shown_atom(task_.vocabulary, spelt(task_.vocabulary.predicates[atom->symbol]), row));
    }
  }

  Statement& task_;
  Variables none_;
  AtomReader reader_;
  Indexes indexes_;
  std::vector<Expr> negated_;
  KeyTable<std::uint32_t> places_;  ///< In the task's numbers, by number.
  KeyTable<std::uint32_t> values_;  ///< The same, by function and arguments.
  std::size_t count_ = 0;
};

/// Whether it is by the costs of the actions, and not by their number.
bool read_metric(Expr metric, const Schema& rules) {
  const std::vector<Expr> operands = metric.operands(2);
  const std::string_view way = operands[0].word();
  if (way == "maximize" || way == "maximise" ||
      (way != "minimise" && !read_keyword(operands[0], {"minimize"})))
    metric.reject("a metric can only be minimized: (:metric minimize (total-cost))");
  const Expr amount = operands[1];
  const Expr name = amount.is_list() && amount.items().size() == 1 ? amount.items()[0] : amount;
  const auto keyword = rules.vocabulary.functions.find(name.word()) && !is_total_cost(name)
                           ? std::nullopt
                           : read_keyword(name, {kTotalCost, "total-time"});
  if (!keyword) {
    metric.reject(
        "numeric fluents are not supported: the metric must be (total-cost) or (total-time)");
  }
  return keyword == kTotalCost && rules.has_costs;
}

/// Whether most of the first facts have predicates that the domain lacks.
bool is_foreign(const Definition& problem, const Schema& rules) {
  constexpr std::size_t kSample = 1000;
  int known = 0;
  for (const Expr section : problem.all(":init")) {
    const std::vector<Expr> facts = section.operands();
    for (const Expr fact : std::span(facts).first(std::min(facts.size(), kSample))) {
      if (fact.head() != "=") known += rules.vocabulary.predicates.find(fact.head()) ? 1 : -1;
    }
  }
  return known <= 0;
}

void check_domain(const Definition& problem, const Schema& rules) {
  const Expr name = problem.only(":domain").operands(1)[0];
  if (name.name() == rules.name) return;
  const std::string cause = fmt::format("this task is for the domain {}, but {} defines {}",
                                        name.shown(), rules.source, in_quotes(rules.name));
  is_foreign(problem, rules) ? name.give_up("{}", cause) : name.note("{}", cause);
}

void read_objects(const Definition& problem, const Schema& rules, Vocabulary& vocabulary) {
  std::vector<bool> is_declared(vocabulary.objects.size());
  Expr place = problem.whole();
  for (const Expr section : problem.all(":objects")) {
    place = section;
    for (const Object object : declare_objects(section, vocabulary)) {
      if (object < is_declared.size()) is_declared[object] = true;
    }
  }
  Mistakes& mistakes = place.mistakes();
  for (const Borrowing& use : rules.borrowings) {
    check_stop();
    const Typed& object = vocabulary.objects[use.object];
    const std::string used =
        fmt::format("{}:{} uses the object {}", rules.source, use.line, in_quotes(spelt(object)));
    if (mistakes.excuses(object.name)) continue;
    if (!is_declared[use.object]) {
      Names others = names_of(vocabulary.objects);
      others.erase(others.begin() + use.object);
      const auto meant = meant_by(object.name, others);
      mistakes.add(place.line(),
                   fmt::format("{}, which is neither among its :constants nor declared here{}",
                               used, meant ? "; did you mean " + in_quotes(*meant) + '?' : ""));
      mistakes.excuse(object.name);
    } else if (!vocabulary.is_a(object.type, use.type)) {
      mistakes.add(place.line(), used + ", and " + wrong_type(object, use.type, vocabulary));
    }
  }
}

}  // namespace

Statement read_statement(const Schema& rules, const Source& source) {
  Syntax syntax(source);
  const Definition problem(syntax, "problem",
                           {":domain", ":requirements", ":objects", ":init", ":goal", ":metric"});
  reads_whole([&] { check_domain(problem, rules); });
  Statement task{.name = problem.name(),
                 .place = fmt::format("{}:{}", source.name, problem.whole().line()),
                 .vocabulary = rules.vocabulary};
  read_objects(problem, rules, task.vocabulary);
  reads_whole([&] { FirstStateReader(task).read(problem.only(":init")); });
  reads_whole([&] {
    const std::vector<Expr> items = problem.only(":goal").items();
    task.goal = FormulaReader(task.vocabulary, task.goal_variables)
                    .condition(std::span(items).subspan(1), items[0]);
  });
  if (!problem.all(":metric").empty())
    reads_whole([&] { task.counts_costs = read_metric(problem.only(":metric"), rules); });
  if (!syntax.mistakes().empty()) syntax.mistakes().report();
  return task;
}

}  // namespace crtr::pddl

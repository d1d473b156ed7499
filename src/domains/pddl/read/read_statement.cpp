#include <algorithm>

#include "core/watch.h"
#include "domains/pddl/read/declarations.h"
#include "domains/pddl/read/formulas.h"
#include "domains/pddl/read/read.h"
#include "text/strings.h"

namespace crtr::pddl {
namespace {

class FirstStateReader {
 public:
  explicit FirstStateReader(Statement& task) : task_(task), reader_(task.vocabulary, none_) {}

  void read(Expr section) {
    for (const Symbol& predicate : task_.vocabulary.predicates)
      task_.facts.emplace_back(predicate.types.size());
    for (const Symbol& function : task_.vocabulary.functions)
      task_.values.emplace_back(function.types.size() + 1);
    const std::vector<Expr> facts = section.operands();
    for (std::size_t i = 0; i < facts.size(); ++i) {
      check_stop_at(i);
      if (facts[i].head() == "=")
        add_value(facts[i]);
      else if (facts[i].head() != "not")
        add_fact(facts[i]);
    }
    for (Table& table : task_.facts) table.sort();
    for (const Expr fact : facts) {
      if (fact.head() == "not") check_false(fact.operands(1)[0]);
    }
  }

 private:
  void add_fact(Expr fact) {
    if (fact.head() == "at" && fact.items().back().is_list() &&
        parse_number<double>(fact.items()[1].word()))
      fact.reject("timed initial literals are not supported");
    const Atom atom = reader_.atom(fact);
    if (task_.vocabulary.predicates[atom.symbol].role == Role::derived)
      fact.reject("{} is derived, so it cannot be given", fact.shown());
    task_.facts[atom.symbol].add(objects_of(atom));
  }

  void add_value(Expr assignment) {
    const std::vector<Expr> sides = assignment.operands(2);
    const Atom function = reader_.function(sides[0]);
    const std::uint32_t value = read_cost(sides[1]);
    if (sides[0].head() == kTotalCost && value != 0)
      sides[1].reject("(total-cost) must start at 0");
    std::vector<Object> row = objects_of(function);
    const auto [earlier, fresh] = values_.try_emplace({function.symbol, row}, value);
    if (earlier->second != value) sides[0].reject("{} is given two values", sides[0].shown());
    row.push_back(value);
    if (fresh) task_.values[function.symbol].add(row);
  }

  void check_false(Expr fact) {
    const Atom atom = reader_.atom(fact);
    if (!indexes_.of(task_.facts[atom.symbol], ~Columns{0}).find(objects_of(atom).data()).empty())
      fact.reject("{} is given as both true and false", fact.shown());
  }

  Statement& task_;
  Variables none_;
  FormulaReader reader_;
  Indexes indexes_;
  std::map<std::pair<Id, std::vector<Object>>, std::uint32_t> values_;
};

void check_metric(Expr metric, const Rules& rules) {
  const std::vector<Expr> operands = metric.operands(2);
  if (operands[0].word() != "minimize" || operands[1].head() != kTotalCost)
    metric.reject("numeric fluents are not supported: the metric must be minimize (total-cost)");
  if (!rules.has_costs) metric.reject("the domain does not declare the function (total-cost)");
}

}  // namespace

Statement read_statement(const Rules& rules, std::string source, std::string_view text) {
  const Syntax syntax(std::move(source), text);
  const Definition problem(syntax, "problem");
  problem.check_sections({":domain", ":objects", ":init", ":goal", ":metric"});
  if (const Expr domain = problem.only(":domain").operands(1)[0]; domain.name() != rules.name)
    domain.reject("this task is for the domain {}, not '{}'", domain.shown(), rules.name);
  Statement task{
      .name = problem.name, .place = problem.whole.place(), .vocabulary = rules.vocabulary};
  for (const Expr section : problem.all(":objects")) declare_objects(section, task.vocabulary);
  FirstStateReader(task).read(problem.only(":init"));
  task.goal = FormulaReader(task.vocabulary, task.goal_variables)
                  .condition(problem.only(":goal").operands(1)[0]);
  task.counts_costs = !problem.all(":metric").empty();
  if (task.counts_costs) check_metric(problem.only(":metric"), rules);
  return task;
}

}  // namespace crtr::pddl

#include "domains/pddl/relaxed/program.h"

#include <algorithm>
#include <numeric>

#include "core/watch.h"

namespace crtr::pddl {
namespace {

using Kind = Condition::Kind;

/// A negated atom with more choices of objects is taken to be true, which only relaxes further.
constexpr double kMostNegatedRows = 50'000;

/// Relations are numbered: the predicates, their negations, the types, equality, and the rest.
class Relaxer {
 public:
  Relaxer(const Task& task, Program& program)
      : task_(task), program_(program), predicates_(task.statement.facts.size()) {
    for (const bool negated : {false, true}) {
      for (Id predicate = 0; predicate < predicates_; ++predicate) {
        const Table& facts = task.statement.facts[predicate];
        const bool is_fixed = task.vocabulary().is_fixed(predicate);
        program.relations.push_back({facts.width(), is_fixed, is_fixed ? kNoId : predicate, negated,
                                     std::vector(negated ? 0 : 1, &facts)});
      }
    }
    for (const ObjectSet& type : task.ranges.of_type)
      program.relations.push_back({.width = 1, .is_fixed = true, .given = {&type.members()}});
    Table& same = program.tables.emplace_back(2);
    for (Object object = 0; object < task.vocabulary().objects.size(); ++object)
      same.add(std::array{object, object});
    equality_ = program.relations.size();
    program.relations.push_back({.width = 2, .is_fixed = true, .given = {&same}});
  }

  void run() {
    enter(task_.statement.goal_variables);
    require(task_.statement.goal, program_.goals);
    for (const auto& layer : task_.rules->layers) {
      for (const Derivation& derivation : layer) {
        enter(derivation.variables);
        std::vector<Atom> body;
        require(derivation.body, body);
        add_rule(derivation.head, std::move(body));
      }
    }
    // Only when all conditions are read is it known which negations matter.
    std::vector<Rule> deletions;
    for (Id action = 0; action < task_.rules->actions.size(); ++action) relax(action, deletions);
    for (Rule& rule : deletions) {
      enter(*rule.variables);
      if (!program_.relations[rule.head.symbol].given.empty())
        add_rule(std::move(rule.head), std::move(rule.body), rule.action);
    }
  }

 private:
  void enter(const Variables& variables) {
    variables_ = &variables;
    chosen_.assign(variables.size(), kNoId);
  }

  const ObjectSet& range_of(Id variable) const {
    return task_.ranges.of_type[(*variables_)[variable].type];
  }

  void relax(Id id, std::vector<Rule>& deletions) {
    const Action& action = task_.rules->actions[id];
    enter(action.variables);
    std::vector<Atom> needs;
    require(action.precondition, needs);
    for (const Effect& effect : action.effects) {
      std::vector<Atom> body = needs;
      require(effect.when, body);
      for (const Atom& atom : effect.adds) add_rule(atom, body, id);
      for (const Atom& atom : effect.deletes)
        deletions.push_back({{predicates_ + atom.symbol, atom.terms}, body, variables_, id});
    }
  }

  void add_rule(Atom head, std::vector<Atom> body, Id action = kNoId) {
    for (const Id variable : variables_of(head)) {
      const auto has_it = [&](const Atom& atom) {
        return std::ranges::count(atom.terms, Term{variable, true}) > 0;
      };
      if (std::ranges::none_of(body, has_it))
        body.push_back({2 * predicates_ + (*variables_)[variable].type, {{variable, true}}});
    }
    add_split({std::move(head), std::move(body), variables_, action}, task_.ranges, program_);
  }

  /// Calls `visit` with each choice of objects for `open` in `chosen_`.
  void for_each_choice(std::span<const Id> open, const std::function<void()>& visit) {
    if (open.empty()) return visit();
    const ObjectSet& range = range_of(open[0]);
    for (std::size_t i = 0; i < range.size(); ++i) {
      check_stop_at(++choices_);
      if (choices_ > kMostGroundRules) throw TooLargeToRelax{};
      chosen_[open[0]] = range[i];
      for_each_choice(open.subspan(1), visit);
    }
    chosen_[open[0]] = kNoId;
  }

  Atom with_choices(Atom atom) const {
    for (Term& term : atom.terms) {
      if (term.is_variable && chosen_[term.id] != kNoId) term = {chosen_[term.id]};
    }
    return atom;
  }

  /// Appends atoms that are all true whenever `condition` is.
  void require(const Condition& condition, std::vector<Atom>& body) {
    if (body.size() > kMostRelaxedRules) throw TooLargeToRelax{};
    const Atom atom = with_choices(condition.atom);
    if (condition.kind == Kind::atom) {
      condition.negated ? require_false(atom, body) : body.push_back(atom);
    } else if (condition.kind == Kind::equal) {
      if (!condition.negated) body.push_back({equality_, atom.terms});
    } else if (condition.kind == Kind::all || condition.kind == Kind::forall) {
      for_each_choice(condition.variables, [&] {
        for (const Condition& part : condition.parts) require(part, body);
      });
    } else {
      body.push_back(any_of(condition));
    }
  }

  Atom any_of(const Condition& condition) {
    Atom head{static_cast<Id>(program_.relations.size())};
    for (const Id variable : free_variables(condition)) {
      if (chosen_[variable] == kNoId) head.terms.push_back({variable, true});
    }
    program_.relations.push_back({head.terms.size()});
    for (const Condition& part : condition.parts) {
      std::vector<Atom> body;
      require(part, body);
      add_rule(head, std::move(body));
    }
    return head;
  }

  void require_false(const Atom& atom, std::vector<Atom>& body) {
    const std::vector<Id> open = variables_of(atom);
    double rows = 1;
    for (const Id variable : open) rows *= static_cast<double>(range_of(variable).size());
    const Role role = task_.vocabulary().predicates[atom.symbol].role;
    if (role == Role::derived || rows > kMostNegatedRows) return;
    const Index& facts = indexes_.of(task_.statement.facts[atom.symbol], ~Columns{0});
    Table& table = program_.tables.emplace_back(atom.terms.size());
    std::vector<Object> row(atom.terms.size());
    for_each_choice(open, [&] {
      std::ranges::transform(atom.terms, row.begin(),
                             [&](Term term) { return term.under(chosen_); });
      if (role == Role::changed || facts.find(row.data()).empty()) table.add(row);
    });
    program_.relations[predicates_ + atom.symbol].given.push_back(&table);
    body.push_back({predicates_ + atom.symbol, atom.terms});
  }

  const Task& task_;
  Program& program_;
  Id predicates_;
  Id equality_ = 0;
  const Variables* variables_ = nullptr;
  std::vector<Object> chosen_;  ///< By variable, while a `forall` is spelt out.
  std::size_t choices_ = 0;
  Indexes indexes_;
};

}  // namespace

Program::Program(const Task& task) { Relaxer(task, *this).run(); }

}  // namespace crtr::pddl

#include "domains/pddl/relaxed/grounding.h"

#include <algorithm>

#include "core/watch.h"

namespace crtr::pddl {
namespace {

std::uint64_t hash_of(Row row) {
  std::uint64_t hash = 0;
  for (const Object object : row) hash = hash * 0x9e3779b97f4a7c15 + object;
  return mixed(hash, 0);
}

/// Takes each new row to the rules that have its relation, and there joins it with the rows that
/// came before. So each pair of rows meets once.
class Grounder {
 public:
  Grounder(const Task& task, const Program& program, Grounding& out)
      : task_(task), program_(program), out_(out), joins_(program.rules.size()) {
    out.meanings.assign(2, {.predicate = kNoId});
    for (const Relation& relation : program.relations) found_.push_back({Table(relation.width)});
    for (Id rule = 0; rule < program.rules.size(); ++rule) {
      const std::vector<Atom>& body = program.rules[rule].body;
      for (Id side = 0; side < body.size(); ++side)
        found_[body[side].symbol].uses.emplace_back(rule, side);
      if (body.size() == 2)
        std::ranges::set_intersection(variables_of(body[0]), variables_of(body[1]),
                                      std::back_inserter(joins_[rule].shared));
    }
  }

  void run() {
    for (Id relation = 0; relation < found_.size(); ++relation) {
      const bool matters = !found_[relation].uses.empty() || is_in_goal(relation);
      for (const Table* given : program_.relations[relation].given) {
        for (std::size_t row = 0; matters && row < given->size(); ++row)
          reach(relation, (*given)[row]);
      }
    }
    for (const Rule& rule : program_.rules) {
      if (rule.body.empty()) fire(rule, kAlways, kAlways);
    }
    for (std::size_t next = 0; next < queue_.size(); ++next) {
      const auto [relation, row] = queue_[next];
      for (const auto& [rule, side] : found_[relation].uses) offer(rule, side, row);
    }
    for (const Atom& goal : program_.goals) {
      const Node* node = found_[goal.symbol].node_of.find(hash_of(row_of(goal)));
      out_.goals.push_back(node != nullptr ? *node : kNever);
    }
  }

 private:
  struct Found {
    Table rows;
    std::vector<Node> nodes;  ///< By row.
    KeyTable<Node> node_of;
    std::vector<std::pair<Id, Id>> uses;  ///< A rule, and a place in its body.
  };
  struct Join {
    std::vector<Id> shared;
    KeyTable<std::uint32_t> group_of;  ///< By the objects of the shared variables.
    std::vector<std::array<std::vector<std::uint32_t>, 2>> groups;
  };

  bool is_in_goal(Id relation) const {
    return std::ranges::count(program_.goals, relation, &Atom::symbol) > 0;
  }

  Row row_of(const Atom& atom) {
    row_.clear();
    for (const Term& term : atom.terms) row_.push_back(term.under(binding_));
    return row_;
  }

  Node new_node(const Relation& relation, Row row) {
    if (relation.is_fixed) return kAlways;
    Change meaning{.is_true = !relation.negated, .predicate = relation.predicate};
    if (relation.predicate != kNoId) {
      const std::optional<Fact> fact = task_.layout.find(relation.predicate, row.data());
      if (!fact) return relation.negated ? kAlways : kNever;
      meaning.fact = *fact;
    }
    out_.meanings.push_back(meaning);
    return out_.meanings.size() - 1;
  }

  Node reach(Id relation, Row row) {
    check_stop_at(++work_ / 16);
    if (work_ > kMostGroundRules) throw TooLargeToRelax{};
    Found& found = found_[relation];
    const std::uint64_t hash = hash_of(row);
    if (const Node* known = found.node_of.find(hash)) return *known;
    const Node node = new_node(program_.relations[relation], row);
    found.node_of.insert(hash, node);
    if (node == kNever || found.uses.empty()) return node;
    queue_.emplace_back(relation, found.rows.size());
    found.rows.add(row);
    found.nodes.push_back(node);
    return node;
  }

  void fire(const Rule& rule, Node first, Node second) {
    const Node head = reach(rule.head.symbol, row_of(rule.head));
    if (head > kNever && head != first && head != second)
      out_.rules.push_back({head, first, first == second ? kAlways : second, rule.action});
  }

  void bind(const Atom& atom, Row row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (atom.terms[i].is_variable) binding_[atom.terms[i].id] = row[i];
    }
  }

  bool fits(const Rule& rule, const Atom& atom, Row row) {
    binding_.resize(std::max(binding_.size(), rule.variables->size()));
    bind(atom, row);
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Term term = atom.terms[i];
      if (term.under(binding_) != row[i]) return false;
      if (term.is_variable &&
          !task_.ranges.of_type[(*rule.variables)[term.id].type].contains(row[i]))
        return false;
    }
    return true;
  }

  void offer(Id id, Id side, std::uint32_t row) {
    const Rule& rule = program_.rules[id];
    const Found& own = found_[rule.body[side].symbol];
    if (!fits(rule, rule.body[side], own.rows[row])) return;
    const Node node = own.nodes[row];
    if (rule.body.size() == 1) return fire(rule, node, kAlways);
    Join& join = joins_[id];
    row_.clear();
    for (const Id variable : join.shared) row_.push_back(binding_[variable]);
    const auto [number, fresh] = join.group_of.insert(hash_of(row_), join.groups.size());
    auto& group = fresh ? join.groups.emplace_back() : join.groups[number];
    group[side].push_back(row);
    const Atom& partner = rule.body[1 - side];
    for (const std::uint32_t other : group[1 - side]) {
      bind(partner, found_[partner.symbol].rows[other]);
      fire(rule, node, found_[partner.symbol].nodes[other]);
    }
  }

  const Task& task_;
  const Program& program_;
  Grounding& out_;
  std::vector<Found> found_;  ///< By relation.
  std::vector<Join> joins_;   ///< By rule.
  std::vector<std::pair<Id, std::uint32_t>> queue_;
  std::vector<Object> binding_, row_;
  std::size_t work_ = 0;
};

}  // namespace

Grounding::Grounding(const Task& task, const Program& program) {
  Grounder(task, program, *this).run();
}

}  // namespace crtr::pddl

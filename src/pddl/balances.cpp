// After Helmert (2009): a group keeps its count if each atom that an action adds to it is paid for
// by another, with the same key, that the action needs and deletes.
#include <algorithm>
#include <deque>
#include <numeric>
#include <set>

#include "core/watch.h"
#include "pddl/invariants.h"

namespace crtr::pddl {
namespace {

/// Giving up costs only a proof, or room in the state.
constexpr int kMostTriesFromOneStart = 24;
constexpr std::size_t kMostWork = 300'000;
constexpr std::size_t kMostGroups = 256;

struct Addition {
  const Atom* atom;
  bool is_repeated;  ///< By a `forall`.
  std::vector<const Atom*> used_up;
};

struct Trade {
  const Atom* added;
  const Atom* gone;
};

bool must_differ(Argument left, Argument right, const Action& action) {
  if (!left.is_variable && !right.is_variable) return left != right;
  return std::ranges::any_of(conjuncts_of(action.precondition), [&](const Condition* need) {
    return need->kind == Condition::Kind::equal && need->negated &&
           std::ranges::is_permutation(need->atom.terms, std::array{left, right});
  });
}

/// Whether two trades could pay with one and the same atom for two different ones.
bool may_share_payment(const Trade& first, const Trade& second, const Action& action) {
  if (first.gone->symbol != second.gone->symbol) return false;
  std::array<std::vector<Argument>, 4> terms{first.gone->terms, second.gone->terms,
                                             first.added->terms, second.added->terms};
  for (std::size_t column = 0; column < terms[0].size(); ++column) {
    if (must_differ(first.gone->terms[column], second.gone->terms[column], action)) return false;
    const Argument from = terms[0][column];
    const Argument to = terms[1][column];
    for (std::vector<Argument>& each : terms) std::ranges::replace(each, from, to);
  }
  return first.added->symbol != second.added->symbol || terms[2] != terms[3];
}

class Finder {
 public:
  explicit Finder(const Schema& rules) : rules_(rules) {
    for (const Action& action : rules.actions) {
      std::vector<Addition>& additions = additions_.emplace_back();
      for (const Effect& effect : action.effects) {
        check_stop();
        work_ +=
            (effect.adds.size() + effect.deletes.size() +
             conjuncts_of(action.precondition).size()) *
            (1 + effect.adds.size() + effect.deletes.size() + action.effects[0].deletes.size()) /
            32;
        if (work_ > kMostWork) return;
        const std::vector<const Atom*> gone =
            with_falsehoods(used_up(action, effect), action, effect);
        for (const Atom& atom : effect.adds)
          additions.push_back({&atom, !effect.variables.empty(), gone});
        for (const Atom& atom : effect.deletes)
          additions.push_back({negated(atom), !effect.variables.empty(), gone});
      }
    }
  }

  std::vector<Group> run() && {
    for (Id predicate = 0; predicate < rules_.vocabulary.predicates.size(); ++predicate) {
      const Symbol& symbol = rules_.vocabulary.predicates[predicate];
      if (symbol.role != Role::changed) continue;
      std::vector<std::size_t> all(symbol.types.size());
      std::iota(all.begin(), all.end(), 0);
      for (const std::size_t column : all) {
        std::vector<std::size_t> others = all;
        std::erase(others, column);
        start_from({{predicate, others}});
        start_from({{predicate, {column}}});
      }
      start_from({{predicate, all}});
      start_from({{predicate, {}}});
    }
    return std::move(found_);
  }

 private:
  const Atom* negated(const Atom& atom) {
    return &negations_.emplace_back(Atom{atom.symbol + kNegated, atom.terms});
  }

  /// To make an atom true that had to be false, as (busy) is, uses up that falsehood.
  std::vector<const Atom*> with_falsehoods(std::vector<const Atom*> gone, const Action& action,
                                           const Effect& effect) {
    for (const Condition* need : conjuncts_of(effect.when, conjuncts_of(action.precondition))) {
      if (need->kind == Condition::Kind::atom && need->negated &&
          std::ranges::count(effect.adds, need->atom) > 0)
        gone.push_back(negated(need->atom));
    }
    return gone;
  }

  void start_from(const Group& group) {
    tries_ = 0;
    try_out(group);
  }

  void try_out(const Group& group) {
    if (work_ > kMostWork || found_.size() == kMostGroups || tries_ == kMostTriesFromOneStart ||
        !tried_.insert(group).second)
      return;
    check_stop();
    ++tries_;
    std::vector<std::vector<Trade>> trades(additions_.size());
    for (Id action = 0; action < additions_.size(); ++action) {
      work_ += 1 + additions_[action].size();
      for (const Addition& addition : additions_[action]) {
        if (!group.contains(addition.atom->symbol)) continue;
        if (addition.is_repeated) return;
        if (pays_for(addition, group, rules_.actions[action], trades[action])) continue;
        for (const Atom* gone : addition.used_up)
          try_with(group, *gone, key_of(*addition.atom, group));
        return;
      }
    }
    found_.push_back(group);
    // What an action makes of an atom that it takes out of the group may be counted too.
    for (Id action = 0; action < additions_.size(); ++action) {
      for (const Addition& addition : additions_[action]) {
        for (const Atom* gone : addition.used_up) {
          if (addition.atom->symbol < kNegated && group.contains(gone->symbol) &&
              std::ranges::count(trades[action], gone, &Trade::gone) == 0)
            try_with(group, *addition.atom, key_of(*gone, group));
        }
      }
    }
  }

  bool pays_for(const Addition& addition, const Group& group, const Action& action,
                std::vector<Trade>& trades) {
    const std::vector<Argument> key = key_of(*addition.atom, group);
    for (const Atom* gone : addition.used_up) {
      work_ += 1 + trades.size();
      if (!group.contains(gone->symbol) || key_of(*gone, group) != key) continue;
      const Trade trade{addition.atom, gone};
      const auto clashes = [&](const Trade& other) {
        return may_share_payment(trade, other, action);
      };
      if (std::ranges::any_of(trades, clashes)) continue;
      trades.push_back(trade);
      return true;
    }
    return false;
  }

  void try_with(const Group& group, const Atom& atom, const std::vector<Argument>& key) {
    ++work_;
    const auto is_in_key = [&](Argument term) {
      return std::ranges::count(atom.terms, term) == 1 && std::ranges::count(key, term) == 1;
    };
    if (atom.symbol >= kNegated && !std::ranges::all_of(atom.terms, is_in_key)) return;
    if (const std::optional<Group> wider = with_atom(group, atom, key)) try_out(*wider);
  }

  const Schema& rules_;
  std::vector<std::vector<Addition>> additions_;  ///< By action.
  std::deque<Atom> negations_;
  std::set<Group> tried_;
  std::vector<Group> found_;
  int tries_ = 0;
  std::size_t work_ = 0;
};

}  // namespace

std::vector<Group> find_balances(const Schema& rules) { return Finder(rules).run(); }

std::optional<std::size_t> most_true_atoms(const Schema& rules, const Statement& task,
                                           Id predicate) {
  std::optional<std::size_t> most;
  for (const Group& group : rules.balances) {
    if (!group.contains(predicate) || group.rbegin()->first >= kNegated) continue;
    std::size_t count = 0;
    for (const auto& [member, columns] : group) count += task.facts[member].size();
    most = std::min(most.value_or(count), count);
  }
  return most;
}

}  // namespace crtr::pddl

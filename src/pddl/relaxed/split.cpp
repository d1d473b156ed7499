#include <algorithm>
#include <map>
#include <tuple>

#include "core/watch.h"
#include "pddl/relaxed/program.h"

namespace crtr::pddl {
namespace {

/// A longer body is joined in the order that it has, as choosing takes cubic time.
constexpr std::size_t kMostAtomsToChooseFrom = 32;

class Splitter {
 public:
  Splitter(Rule rule, const Ranges& ranges, Program& program)
      : rule_(std::move(rule)), ranges_(ranges), program_(program) {
    count_uses(rule_.head, 1);
    for (const Atom& atom : rule_.body) count_uses(atom, 1);
  }

  void run() {
    std::vector<Atom>& body = rule_.body;
    for (Atom& atom : body) {
      if (body.size() > 1 && still_needed({atom}).size() < variables_of(atom).size())
        atom = join({atom});
    }
    while (body.size() > 2) {
      const auto [first, second] = best_pair();
      body[first] = join({body[first], body[second]});
      body.erase(body.begin() + static_cast<std::ptrdiff_t>(second));
    }
    add(std::move(rule_));
  }

 private:
  void count_uses(const Atom& atom, int change) {
    for (const Id variable : variables_of(atom)) uses_[variable] += change;
  }

  static std::map<Id, int> uses_in(const std::vector<Atom>& atoms) {
    std::map<Id, int> uses;
    for (const Atom& atom : atoms) {
      for (const Id variable : variables_of(atom)) ++uses[variable];
    }
    return uses;
  }

  /// The variables of `atoms` that the rest of the rule has too.
  std::vector<Argument> still_needed(const std::vector<Atom>& atoms) const {
    std::vector<Argument> terms;
    for (const auto& [variable, uses] : uses_in(atoms)) {
      if (uses < uses_.at(variable)) terms.push_back({variable, true});
    }
    return terms;
  }

  bool are_fixed(const std::vector<Atom>& atoms) const {
    return std::ranges::all_of(
        atoms, [&](const Atom& atom) { return program_.relations[atom.symbol].is_fixed; });
  }

  /// Lower is better: it leaves few variables, can be done once for all states, and is small.
  auto price_of(const std::vector<Atom>& pair) const {
    double rows = 1;
    for (const auto& [variable, uses] : uses_in(pair))
      rows *= static_cast<double>(ranges_.of_type[(*rule_.variables)[variable].type].size());
    const std::ptrdiff_t wider =
        std::max(std::ssize(variables_of(pair[0])), std::ssize(variables_of(pair[1])));
    return std::tuple(std::ssize(still_needed(pair)) - wider, !are_fixed(pair), rows);
  }

  std::pair<std::size_t, std::size_t> best_pair() const {
    const std::vector<Atom>& body = rule_.body;
    std::pair best(body.size() - 2, body.size() - 1);
    if (body.size() > kMostAtomsToChooseFrom) return best;
    auto lowest = price_of({body[best.first], body[best.second]});
    for (std::size_t second = 1; second < body.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        if (const auto price = price_of({body[first], body[second]}); price < lowest)
          std::tie(lowest, best) = std::pair(price, std::pair(first, second));
      }
    }
    return best;
  }

  /// An atom that stands for `atoms` from now on.
  Atom join(std::vector<Atom> atoms) {
    Atom head{static_cast<Id>(program_.relations.size()), still_needed(atoms)};
    const bool has_price = std::ranges::any_of(
        atoms, [&](const Atom& atom) { return program_.relations[atom.symbol].is_priced; });
    program_.relations.push_back({.width = head.terms.size(),
                                  .is_fixed = are_fixed(atoms),
                                  .is_priced = has_price && are_fixed(atoms)});
    for (const Atom& atom : atoms) count_uses(atom, -1);
    count_uses(head, 1);
    add({head, std::move(atoms), rule_.variables});
    return head;
  }

  void add(Rule rule) {
    check_stop();
    if (program_.rules.size() == kMostRelaxedRules) throw TooLargeToRelax{};
    program_.rules.push_back(std::move(rule));
  }

  Rule rule_;
  const Ranges& ranges_;
  Program& program_;
  std::map<Id, int> uses_;  ///< How many atoms have each variable, the head included.
};

}  // namespace

void add_split(Rule rule, const Ranges& ranges, Program& program) {
  Splitter(std::move(rule), ranges, program).run();
}

}  // namespace crtr::pddl

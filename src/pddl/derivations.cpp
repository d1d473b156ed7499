#include "pddl/derivations.h"

#include <algorithm>
#include <deque>

#include "core/watch.h"

namespace crtr::pddl {
namespace {

/// Each literal's trigger holds all the others, so a longer body gets triggers that hold none.
constexpr std::size_t kMostLiteralsInTriggers = 64;

/// Where a body is true in one state and false in another, a path leads down from it to a literal
/// of which the same holds. On the way, the other parts of each `all` are true in the first state,
/// and the fixed parts of each `any` are false.
class TriggerMaker {
 public:
  using Kind = Condition::Kind;

  TriggerMaker(const Derivation& derivation, const Vocabulary& vocabulary, PatternMaker& maker,
               DerivationLayer& out)
      : derivation_(derivation), vocabulary_(vocabulary), maker_(maker), out_(out) {
    for_each_literal(derivation.body, [&](const Condition& /*literal*/) { ++literals_; });
  }

  void go_down(const Condition& condition, const Conjuncts& beside, bool proves) {
    check_stop();
    if (is_fixed(condition, vocabulary_)) return;
    if (condition.kind == Kind::atom) return add(condition, beside, proves);
    const bool is_short = literals_ <= kMostLiteralsInTriggers;
    for (const Condition& part : condition.parts) {
      Conjuncts wider = beside;
      for (const Condition& other :
           std::span(condition.parts).first(is_short ? condition.parts.size() : 0)) {
        if (&other == &part) continue;
        if (condition.kind == Kind::all)
          wider.push_back(&other);
        else if (is_fixed(other, vocabulary_))
          wider = conjuncts_of(negations_.emplace_back(negation(other)), std::move(wider));
      }
      // An `exists` whose variable nothing binds may have no object for it.
      const auto is_bound = [&](Id variable) { return is_bound_in(part, variable); };
      go_down(part, wider,
              proves && is_short && condition.kind != Kind::forall &&
                  std::ranges::all_of(condition.variables, is_bound));
    }
  }

 private:
  static bool is_bound_in(const Condition& body, Id variable) {
    return std::ranges::any_of(conjuncts_of(body), [&](const Condition* each) {
      return each->kind == Kind::atom && needs_any(*each, {&variable, 1});
    });
  }

  void add(const Condition& literal, const Conjuncts& beside, bool proves) {
    std::vector<Id> open = variables_of(derivation_.head);
    for (const Condition* each : beside) {
      for (const Id variable : free_variables(*each)) {
        if (std::ranges::count(open, variable) == 0) open.push_back(variable);
      }
    }
    for (const Id given : variables_of(literal.atom)) std::erase(open, given);
    out_.triggers[literal.atom.symbol].push_back(
        {&derivation_, &literal, maker_.pattern(beside, open, derivation_.variables), proves});
  }

  const Derivation& derivation_;
  const Vocabulary& vocabulary_;
  PatternMaker& maker_;
  DerivationLayer& out_;
  std::size_t literals_ = 0;
  std::deque<Condition> negations_;
};

/// Outer alternatives and quantifiers are opened up, so that their atoms can bind the head.
void add_finds(const Derivation& derivation, const Condition& body, std::vector<Id> open,
               PatternMaker& maker, std::vector<DerivationLayer::Way>& finds) {
  if (body.kind != Condition::Kind::any && body.kind != Condition::Kind::exists)
    return finds.push_back({&derivation, maker.pattern(body, open, derivation.variables)});
  open.insert(open.end(), body.variables.begin(), body.variables.end());
  for (const Condition& part : body.parts) add_finds(derivation, part, open, maker, finds);
}

}  // namespace

DerivationLayer::DerivationLayer(std::span<const Derivation> derivations,
                                 const Vocabulary& vocabulary, PatternMaker& maker) {
  for (const Derivation& each : derivations) {
    add_finds(each, each.body, variables_of(each.head), maker, finds);
    checks[each.head.symbol].push_back({&each, maker.pattern(each.body, {}, each.variables)});
    TriggerMaker(each, vocabulary, maker, *this).go_down(each.body, {}, true);
  }
}

}  // namespace crtr::pddl

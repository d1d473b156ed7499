// Proofs that goals exclude each other, in time that follows the size of the task's file.
#include <fmt/format.h>

#include <algorithm>

#include "core/watch.h"
#include "pddl/why/links.h"
#include "pddl/why/shares.h"
#include "pddl/why/why.h"
#include "pddl/wording.h"

namespace crtr::pddl {
namespace {

constexpr std::size_t kMostListed = 6;

using Places = std::vector<std::uint32_t>;

class Excluder {
 public:
  explicit Excluder(const Task& task) : task_(task), rules_(*task.rules) {}

  std::optional<std::string> run() {
    if (auto reason = collect_goals()) return reason;
    if (goals_.size() < 2) return std::nullopt;
    shares_.emplace(task_, goals_);
    for (const Table& facts : task_.statement.facts) goal_rows_.emplace_back(facts.width());
    for (const GroundLiteral& goal : goals_) goal_rows_[goal.predicate].add(goal.objects);
    if (auto reason = find_shortage()) return reason;
    return find_deadlock();
  }

 private:
  /// An effect that makes a goal true, with the other goals that cannot be true right after it.
  struct Finish {
    std::uint32_t goal;
    Places rivals;
    std::size_t left;
  };

  std::vector<std::string> shown(const Places& places) const {
    std::vector<std::string> texts;
    for (const std::uint32_t place : places) texts.push_back(shown_literal(task_, goals_[place]));
    return texts;
  }

  std::optional<std::string> collect_goals() {
    for (const bool negated : {false, true}) {
      std::size_t count = 0;
      for (const Condition* goal : conjuncts_of(task_.statement.goal)) {
        check_stop_at(++count);
        const Id predicate = goal->atom.symbol;
        if (goal->kind != Condition::Kind::atom || goal->negated != negated ||
            task_.vocabulary().predicates[predicate].role != Role::changed)
          continue;
        std::vector<Object> objects = objects_of(goal->atom);
        const std::uint64_t hash = hash_of(objects, predicate);
        if (negated && places_.find(hash) != nullptr)
          return fmt::format("The goal needs {} to be both true and false.",
                             shown_literal(task_, {predicate, false, objects}));
        if (!negated && places_.insert(hash, goals_.size()).second)
          goals_.push_back({predicate, false, std::move(objects)});
      }
    }
    return std::nullopt;
  }

  /// With none at the start, a goal is out of reach even alone, and the relaxation says why.
  std::optional<std::string> find_shortage() const {
    const Share* worst = nullptr;
    for (const Share& share : shares_->all()) {
      if (share.at_start > 0 && share.goals.size() > share.at_start &&
          (worst == nullptr || share.at_start < worst->at_start))
        worst = &share;
    }
    if (worst == nullptr) return std::nullopt;
    const std::string example = shown_literal(task_, shares_->example_of(*worst));
    if (worst->at_start == 1) {
      return fmt::format(
          "The goal needs {}. Of the atoms that can take the place of {}, only one is true at a "
          "time.",
          never_together(shown({worst->goals[0], worst->goals[1]})), example);
    }
    return fmt::format(
        "The goal needs {}, but at most {} of these {} are ever true together. Each takes the "
        "place of an atom such as {}, and the task starts with only {}.",
        listed(shown(worst->goals), kMostListed), worst->at_start, worst->goals.size(), example,
        worst->at_start);
  }

  static bool may_be(Row partly, const GroundLiteral& goal) {
    return std::ranges::equal(partly, goal.objects, [](Object own, Object wanted) {
      return own == kNoObject || own == wanted;
    });
  }

  /// Adds the goals that a `forall` surely leaves false, as "remove every other colour" does.
  void add_swept(const Action& action, const Effect& sweep, Row parameters, Places& rivals) const {
    constexpr std::size_t kMostSwept = 64;
    for (const Atom& atom : sweep.deletes) {
      const std::vector<Object> row = objects_under(atom, parameters);
      // A parameter that is still open might spare any of them.
      const auto is_open = [&](Id id) {
        return id < parameters.size() && parameters[id] == kNoObject;
      };
      if (std::ranges::any_of(variables_of(atom), is_open) ||
          !std::ranges::includes(variables_of(atom), sweep.variables))
        continue;
      Columns known = 0;
      for (std::size_t column = 0; column < row.size(); ++column)
        known |= row[column] == kNoObject ? 0 : Columns{1} << column;
      const Table& goals = goal_rows_[atom.symbol];
      const auto found = indexes_.of(goals, known).find(row.data());
      for (const std::uint32_t each : found.first(std::min(found.size(), kMostSwept))) {
        std::vector<Object> binding(parameters.begin(), parameters.end());
        binding.resize(action.variables.size(), kNoObject);
        const auto holds = [&](const Condition* need) {
          if (need->kind != Condition::Kind::equal)
            return need->is_true_atom() && need->atom == atom;
          const std::vector<Object> sides = objects_under(need->atom, binding);
          return std::ranges::count(sides, kNoObject) == 0 &&
                 (sides[0] == sides[1]) != need->negated;
        };
        if (unify(atom.terms, goals[each], action.variables, task_.ranges, binding) &&
            std::ranges::all_of(conjuncts_of(sweep.when), holds))
          rivals.push_back(*places_.find(hash_of(goals[each], atom.symbol)));
      }
    }
  }

  Places rivals_of(const Action& action, const Effect& effect, Row binding) const {
    Places rivals;
    const auto add_goal = [&](const Atom& atom) {
      const std::vector<Object> row = objects_under(atom, binding);
      if (const std::uint32_t* place = places_.find(hash_of(row, atom.symbol)))
        rivals.push_back(*place);
    };
    for (const Effect* each : {&action.effects[0], &effect})
      std::ranges::for_each(each->deletes, add_goal);
    for (const Condition* need : conjuncts_of(effect.when, conjuncts_of(action.precondition))) {
      if (need->kind != Condition::Kind::atom) continue;
      if (need->negated) add_goal(need->atom);
      const GroundLiteral needed{need->atom.symbol, need->negated,
                                 objects_under(need->atom, binding)};
      for (const Share* share : shares_->of(needed)) {
        const GroundLiteral& rival = goals_[share->goals[0]];
        const bool is_other =
            needed.negated || rival.predicate != needed.predicate || !may_be(needed.objects, rival);
        if (share->at_start == 1 && is_other) rivals.push_back(share->goals[0]);
      }
    }
    for (const Effect& each : action.effects) {
      if (!each.variables.empty())
        add_swept(action, each, binding.first(action.parameters.size()), rivals);
    }
    // The action may make it true again. That goes for the goal itself too.
    std::erase_if(rivals, [&](std::uint32_t rival) {
      return std::ranges::any_of(action.effects, [&](const Effect& each) {
        // The same effect may happen for other objects as well.
        const Row shared = binding.first(action.parameters.size());
        return std::ranges::any_of(each.adds, [&](const Atom& atom) {
          return atom.symbol == goals_[rival].predicate &&
                 may_be(objects_under(atom, shared), goals_[rival]);
        });
      });
    });
    return rivals;
  }

  /// Nothing if it can be made true with no rival.
  std::optional<std::vector<Finish>> finishes_of(std::uint32_t goal) const {
    std::vector<Finish> finishes;
    for (const Maker& maker : makers_.of(goals_[goal].predicate, true)) {
      const auto binding = maker.binding_for(goals_[goal].objects, task_.ranges);
      if (!binding) continue;
      Places rivals = rivals_of(*maker.action, *maker.effect, *binding);
      if (rivals.empty()) return std::nullopt;
      const std::size_t count = rivals.size();
      finishes.push_back({goal, std::move(rivals), count});
    }
    return finishes;
  }

  /// Some goal is made true last. A goal is stuck if each way to do that has a stuck rival.
  std::optional<std::string> find_deadlock() const {
    std::vector<Finish> finishes;
    std::vector<Places> own(goals_.size());
    std::vector<Places> blocked(goals_.size());
    std::vector<bool> is_stuck(goals_.size(), true);
    Places freed;
    const auto set_free = [&](std::uint32_t goal) {
      if (is_stuck[goal]) freed.push_back(goal);
      is_stuck[goal] = false;
    };
    for (std::uint32_t goal = 0; goal < goals_.size(); ++goal) {
      check_stop_at(goal);
      auto found = finishes_of(goal);
      if (!found || (found->empty() && !is_true_at_start(goal))) {
        set_free(goal);
        continue;
      }
      for (Finish& finish : *found) {
        own[goal].push_back(finishes.size());
        for (const std::uint32_t rival : finish.rivals) blocked[rival].push_back(finishes.size());
        finishes.push_back(std::move(finish));
      }
    }
    for (std::size_t next = 0; next < freed.size(); ++next) {
      for (const std::uint32_t finish : blocked[freed[next]]) {
        if (--finishes[finish].left == 0) set_free(finishes[finish].goal);
      }
    }
    // The stuck goals that keep `goal` stuck, itself first.
    const auto circle_of = [&](std::uint32_t goal) {
      Places circle{goal};
      std::vector<bool> is_in(goals_.size());
      is_in[goal] = true;
      for (std::size_t next = 0; next < circle.size(); ++next) {
        for (const std::uint32_t finish : own[circle[next]]) {
          const std::uint32_t rival = *std::ranges::find_if(
              finishes[finish].rivals, [&](std::uint32_t each) -> bool { return is_stuck[each]; });
          if (!is_in[rival]) circle.push_back(rival);
          is_in[rival] = true;
        }
      }
      return circle;
    };
    const auto is_open = [&](std::uint32_t goal) {
      return is_stuck[goal] && !is_true_at_start(goal);
    };
    for (std::uint32_t goal = 0; goal < goals_.size(); ++goal) {
      if (!is_open(goal)) continue;
      // The last of them has left behind those that only lead into the circle.
      const Places wide = circle_of(goal);
      Places circle = circle_of(*std::find_if(wide.rbegin(), wide.rend(), is_open));
      std::ranges::sort(circle);
      return fmt::format(
          "The goal needs {}. Whichever is made true last, that step needs another of them to be "
          "false, or makes it so.",
          never_together(shown(circle)));
    }
    return std::nullopt;
  }

  bool is_true_at_start(std::uint32_t goal) const {
    const auto fact = task_.layout.find(goals_[goal].predicate, goals_[goal].objects.data());
    return fact && fact->holds_in(task_.start);
  }

  const Task& task_;
  const Schema& rules_;
  Makers makers_{rules_};
  std::vector<GroundLiteral> goals_;  ///< Those that are atoms which actions change.
  KeyTable<std::uint32_t> places_;    ///< In `goals_`.
  std::vector<Table> goal_rows_;      ///< The same, by predicate.
  mutable Indexes indexes_;
  std::optional<Shares> shares_;
};

}  // namespace

std::optional<std::string> find_exclusion(const Task& task) { return Excluder(task).run(); }

}  // namespace crtr::pddl

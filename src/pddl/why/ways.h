#pragma once

#include <functional>

#include "pddl/why/makers.h"
#include "pddl/why/reach.h"

namespace crtr::pddl {

/// Something that a step needs, and that is never there.
struct Lack {
  enum class Kind : std::uint8_t {
    value,     ///< Of a function, which stands in the literal for the predicate.
    fixed,     ///< No action makes any such literal hold.
    changing,  ///< Some do, so it lacks something in turn.
    object,    ///< Of a type, which stands in the literal for the predicate.
    equality
  };

  Kind kind;
  GroundLiteral literal;
  const Atom* atom = nullptr;        ///< The literal's, with its variables.
  const Condition* whole = nullptr;  ///< What is needed, if the literal is only one way to that.

  bool can_change() const { return kind == Kind::changing; }
};

/// A step, a derivation or a choice of objects that would bring something about.
struct Way {
  const Action* action = nullptr;
  const Variables* variables = nullptr;
  Conjuncts needs;
  std::vector<Object> given;  ///< The part of the binding that any such way has.
  std::vector<Object> binding;
  std::vector<Lack> lacks;
};

/// Finds ways that lack little. It may miss some, but what it calls a lack is one.
class WayFinder {
 public:
  using OnWay = std::function<void(const Way&)>;

  /// Both must outlive it.
  WayFinder(const Task& task, const Reach& reach)
      : task_(task), reach_(reach), makers_(*task.rules) {}

  void for_each(const GroundLiteral& wanted, const OnWay& on_way);
  void for_each(const Condition& goal, const OnWay& on_way);
  bool is_made(Id predicate, bool negated) const {
    return !makers_.of(predicate, !negated).empty();
  }
  /// The rows of `table` that agree with `row` wherever that has an object.
  std::span<const std::uint32_t> rows_like(const Table& table, Row row);
  std::size_t work() const { return work_; }

 private:
  /// An atom or a function whose rows can give objects to variables.
  struct Supply {
    const Atom* atom;
    const Table* rows;
    bool is_fixed;
  };
  struct Attempt {
    Way way;
    std::vector<Id> open;
    std::vector<Supply> supplies;
    const OnWay* on_way = nullptr;
    std::size_t last_work = 0;
  };

  void open_up(Attempt attempt, const Condition& body);
  void add_need(Attempt& attempt, const Condition& need) const;
  void start(Attempt attempt);
  void choose(Attempt& attempt, std::vector<Supply> supplies);
  /// Returns whether any row fits.
  bool take_rows(Attempt& attempt, const Atom& atom, const Table& rows,
                 const std::vector<Supply>& others);
  void finish(Attempt& attempt);
  bool may_hold(const GroundLiteral& literal);
  std::optional<Lack> lack_of(const Condition& condition, Way& way, std::size_t bound = 0);
  std::optional<Lack> lack_of_literal(const Condition& condition, Row binding);

  const Task& task_;
  const Reach& reach_;
  Makers makers_;
  Indexes indexes_;
  std::size_t work_ = 0;
  std::size_t last_test_ = 0;  ///< The work after which a quantifier is taken to hold.
};

}  // namespace crtr::pddl

#pragma once

#include "pddl/deriver.h"

namespace crtr::pddl {

/// An action with its objects.
struct Step {
  Id action = 0;
  Row objects;
};

/// The moves of one state. A Move is a place in this list, since a task may have far more actions
/// than a Move could number. Of the steps that differ only in interchangeable objects, it has one.
class Moves {
 public:
  std::size_t size() const { return entries_.size(); }
  Step operator[](std::size_t move) const {
    const Entry& entry = entries_[move];
    return {entry.action, Row(objects_).subspan(entry.first, entry.count)};
  }
  Cost cost(std::size_t move) const { return entries_[move].cost; }

  /// Whether there was no room for some.
  bool is_partial() const { return is_partial_; }

 private:
  friend class SuccessorGenerator;

  struct Entry {
    Id action;
    std::uint32_t first, count;
    Cost cost;
  };

  std::vector<Entry> entries_;
  std::vector<Object> objects_;
  bool is_partial_ = false;
  bool is_whole_ = false;  ///< Otherwise it has only as many as were asked for.
};

/// Finds a task's legal steps by matching preconditions against the state, and takes them. Each
/// thread has its own.
class SuccessorGenerator {
 public:
  /// `task` must outlive it.
  explicit SuccessorGenerator(const Task& task)
      : task_(task), matcher_(task), twins_(task.symmetry, task.layout) {}
  SuccessorGenerator(const SuccessorGenerator&) = delete;
  SuccessorGenerator& operator=(const SuccessorGenerator&) = delete;

  const Task& task() const { return task_; }
  bool is_goal(StateView state);

  /// Copies the state that the rest is about. Coming back to the last one costs nothing.
  void stand_at(StateView state);
  /// At least the first `most`.
  const Moves& moves(std::size_t most = kMostMoves + 1);
  /// Lists no more of them than it takes.
  std::optional<Move> first_move_that(const std::function<bool(Step)>& fits);
  /// In the last state whose moves were listed.
  const Twins& twins() const { return twins_; }
  /// Nothing if there is no such move. Asking again does not list the moves again, so a plan is
  /// quick to replay. The step lasts until the next call.
  std::optional<Step> step_of(Move move);
  bool meets_precondition(Step step);
  /// Nothing if the task gives no value to a function that it needs. The step is then not legal.
  /// Throws Error if the cost is negative or undefined.
  std::optional<Cost> cost_of(Step step);
  /// The same for a step that may never be legal, whose cost is then no mistake.
  std::optional<Cost> unchecked_cost_of(Step step);
  /// Then that function with its objects, as a message shows it.
  std::string missing_value() const;
  /// The atoms that a legal step deletes and adds, valid until the next call.
  std::span<const Change> changes(Step step, std::size_t first_effects = SIZE_MAX);
  /// Writes the state after a legal step. Throws StateIsFull, unless it is among the moves.
  void take(Step step, std::span<std::uint8_t> child);
  /// The same, where `state` holds the state before it already.
  void change(Step step, std::span<std::uint8_t> state);
  /// Goes on to that state.
  void advance(Step step) { advance(changes(step)); }
  void advance(std::span<const Change> changes);
  StateView state() const { return state_; }
  /// It looks at that state, and holds the objects of the last step asked about.
  Matcher& matcher() { return matcher_; }
  /// A measure of the work that it has done.
  std::size_t rows_tried() const {
    return matcher_.rows_tried() + (deriver_ ? deriver_->rows_tried() : 0);
  }
  void forget_steps();

 private:
  void bind(Step step);
  void look_again();
  void list_moves(const std::function<bool()>& goes_on);
  void drop_moves_without_room();
  void apply(std::span<const Change> changes, std::span<std::uint8_t> state);
  std::optional<Cost> cost_under_binding(Id action);
  std::optional<Cost> sum_of_charges(Id action);

  const Task& task_;
  State state_;
  Matcher matcher_;  ///< Looks at `state_`.
  Twins twins_;
  std::optional<Deriver> deriver_;
  State before_;                ///< For the deriver.
  std::size_t false_part_ = 0;  ///< Of the goal, in the last state that was tested.
  std::optional<Matcher> goal_matcher_;
  Moves moves_;
  std::optional<std::uint64_t> hash_;  ///< Of `state_`.
  std::vector<Change> changes_;
  const Atom* without_value_ = nullptr;
  Matcher::Arguments its_objects_{};
  KeyTable<std::uint32_t> remembered_;    ///< By state and move, a place in `remembered_steps_`.
  std::vector<Object> remembered_steps_;  ///< An action, and then its objects.
};

}  // namespace crtr::pddl

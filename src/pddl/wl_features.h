#pragma once

#include "crtr/features.h"
#include "pddl/task.h"

namespace crtr::pddl {

/// The cells of all terms are hashes below this.
constexpr int kTermCategories = 8192;

/// A state as the terms that a model sees: one round of Weisfeiler-Leman colour refinement. An atom
/// has a *label*: its predicate, the types of its objects, and whether it is true, wanted or both.
/// That gives each of its objects a *role*. An object's term holds its roles, and the roles of the
/// objects with which it shares an atom. It holds each only once, so a term looks the same in a
/// task of any size. Nor does an object show its roles to a crowd, or a move would count for more
/// the larger the task. Each atom that can change is a term too, of its label alone.
///
/// Going to another state costs only as much as the two differ. Each thread has its own.
class WlFeatures {
 public:
  /// The task must outlive it.
  explicit WlFeatures(const Task& task) : task_(task) {}

  /// What the last `go_to` did to the terms.
  struct Difference {
    std::vector<Object> objects;                        ///< Whose keys may have changed.
    std::vector<std::pair<std::uint64_t, int>> labels;  ///< One atom more of it, or one fewer.
  };
  /// At first there are no terms, so the first call gives them all. So does the next one
  /// after a call that was stopped.
  const Difference& go_to(StateView state);

  std::size_t objects() const { return task_.vocabulary().objects.size(); }
  /// Stands for the cells of the object's term. A label is its own term's key.
  std::uint64_t key_of(Object object) const {
    return mixed(things_[object].roles.key(), things_[object].neighbours.key());
  }
  std::vector<Cell> cells_of_object(Object object) const;
  static std::vector<Cell> cells_of_label(std::uint64_t label);
  void list(Terms& terms) const;

 private:
  /// Counts hashes, and has a hash of those that are present.
  class Tally {
   public:
    using Entry = std::pair<std::uint64_t, int>;

    void add(std::uint64_t item, int change);
    std::uint64_t key() const { return key_; }
    std::span<const Entry> entries() const { return entries_; }

   private:
    std::vector<Entry> entries_;
    std::uint64_t key_ = 0;
  };
  /// An atom that an object shares with another.
  struct Tie {
    Object other;
    std::uint64_t own_role, other_role;
    std::uint64_t own_side, other_side;  ///< Hashes of how each stands to the other.
    std::uint64_t shown = 0;             ///< What the other has counted for it, once it has.
  };
  struct Thing {
    Tally roles;
    Tally neighbours;
    std::vector<Tie> ties;
    bool touched = false;

    bool shows_roles_as(std::uint64_t role) const;
  };
  enum class AtomStatus : std::uint8_t { fixed, is_true, wanted, achieved, unwanted };

  void forget();
  void add_first_terms();
  void count_atom(Id predicate, Row row, AtomStatus status, int change);
  void count_tie(Object object, const Tie& tie, int change);
  void show_roles(Thing& thing);
  Thing& touch(Object object);

  const Task& task_;
  State state_;
  KeyTable<bool> goals_;  ///< By fact: whether the goal wants it true.
  std::vector<Thing> things_;
  Tally labels_;
  std::vector<Change> changes_;
  Difference difference_;
  bool is_whole_ = false;
  std::size_t atoms_counted_ = 0;
};

/// The changes in the terms of `task`, which it keeps alive.
std::unique_ptr<TermTracker> make_tracker(std::shared_ptr<const Task> task);

}  // namespace crtr::pddl

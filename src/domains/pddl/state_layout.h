#pragma once

#include <optional>

#include "core/key_table.h"
#include "crtr/domain.h"
#include "domains/pddl/ranges.h"

namespace crtr::pddl {

/// A ground atom, as the value that a field of the state has while it is true.
struct Fact {
  std::uint32_t bit = 0;    ///< Where the field starts.
  std::uint32_t bytes = 0;  ///< Its size, or 0 for a single bit.
  std::uint32_t value = 1;

  std::uint32_t field_in(StateView state) const {
    if (bytes == 0) return state[bit / 8] >> bit % 8 & 1;
    std::uint32_t field = 0;
    for (std::uint32_t i = 0; i < bytes; ++i) field |= std::uint32_t{state[bit / 8 + i]} << 8 * i;
    return field;
  }
  bool holds_in(StateView state) const { return field_in(state) == value; }
  std::uint64_t key() const { return mixed(bit, std::uint64_t{value} << 32); }
  bool operator==(const Fact&) const = default;
  void add_to(std::span<std::uint8_t> state) const;
  void delete_from(std::span<std::uint8_t> state) const;
};

/// An atom that becomes true or false.
struct Change {
  Fact fact;
  bool is_true = true;
  Id predicate = 0;

  bool holds_in(StateView state) const { return fact.holds_in(state) == is_true; }
  std::uint64_t key() const { return is_true ? fact.key() : ~fact.key(); }
};

/// Where a task's states keep the atoms that can change, the derived ones included. A predicate has
/// a bit for each choice of arguments. If one argument is determined by the others, it has a number
/// for each choice of those instead, so that 1,000 cars in 500 places take 2 KB and not 60.
class StateLayout {
 public:
  /// `ranges` must outlive it. Throws Error if a state would be too large.
  StateLayout(const Rules& rules, const Statement& task, const Ranges& ranges);

  std::size_t size() const { return size_; }

  /// Nothing if the atom can never be true.
  std::optional<Fact> find(Id predicate, const Object* objects) const;
  /// Replaces the rows of `atoms` with those that are true.
  void read(StateView state, Id predicate, Table& atoms) const;
  /// Replaces `changes` with the atoms that differ between two states.
  void compare(StateView before, StateView after, std::vector<Change>& changes) const;
  /// The objects of such an atom, written to `room`.
  Row row_of(const Change& change, std::span<Object, kMostArguments> room) const;
  /// Makes them all false.
  void clear(std::span<std::uint8_t> state, Id predicate) const;

 private:
  static constexpr std::size_t kNoColumn = ~std::size_t{0};

  /// The fields of one predicate, which start at a whole byte.
  struct Block {
    std::span<const ObjectSet> columns;
    std::size_t determined = kNoColumn;
    std::uint32_t field_bytes = 0;
    std::uint32_t start = 0, size = 0;  ///< In bytes.

    Fact field(std::uint32_t number) const {
      return {8 * start + number * (field_bytes == 0 ? 1 : 8 * field_bytes), field_bytes};
    }
    Row row(std::uint32_t number, std::uint32_t value, std::span<Object> room) const;
    /// Adds the changes in the field, or the eight fields, at `byte`. Returns the byte after them.
    std::uint32_t compare_at(std::uint32_t byte, StateView before, StateView after, Id predicate,
                             std::vector<Change>& changes) const;
  };

  std::vector<Block> blocks_;  ///< By predicate.
  std::size_t size_ = 0;
};

}  // namespace crtr::pddl

#include "domains/pddl/state_layout.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "core/fail.h"
#include "domains/pddl/invariants.h"

namespace crtr::pddl {
namespace {

std::uint32_t next_difference(StateView left, StateView right, std::uint32_t byte) {
  const auto skip = [&](std::size_t step) {
    while (byte + step <= left.size() && std::memcmp(&left[byte], &right[byte], step) == 0)
      byte += step;
  };
  skip(32);
  skip(8);
  skip(1);
  return byte;
}

}  // namespace

void Fact::add_to(std::span<std::uint8_t> state) const {
  if (bytes == 0) {
    state[bit / 8] |= 1 << bit % 8;
    return;
  }
  if (const std::uint32_t field = field_in(state); field != 0 && field != value)
    throw std::logic_error("two atoms are true that were proved to exclude each other");
  for (std::uint32_t i = 0; i < bytes; ++i) state[bit / 8 + i] = value >> 8 * i;
}

void Fact::delete_from(std::span<std::uint8_t> state) const {
  if (bytes == 0)
    state[bit / 8] &= ~(1 << bit % 8);
  else if (holds_in(state))
    std::ranges::fill(state.subspan(bit / 8, bytes), 0);
}

StateLayout::StateLayout(const Rules& rules, const Statement& task, const Ranges& ranges)
    : blocks_(task.facts.size()) {
  for (Id predicate = 0; predicate < blocks_.size(); ++predicate) {
    if (task.vocabulary.is_fixed(predicate)) continue;
    Block& block = blocks_[predicate];
    block.columns = ranges.of_column[predicate];
    block.determined = determined_column(rules, task, predicate, block.columns).value_or(kNoColumn);
    double fields = 1;
    for (std::size_t column = 0; column < block.columns.size(); ++column) {
      const std::size_t objects = block.columns[column].size();
      if (column == block.determined)
        block.field_bytes = (std::bit_width(objects) + 7) / 8;
      else
        fields *= static_cast<double>(objects);
    }
    const double bytes =
        block.field_bytes == 0 ? std::ceil(fields / 8) : fields * block.field_bytes;
    if (static_cast<double>(size_) + bytes > kLargestState) {
      fail("{}: with the atoms that '{}' may have, a state is over the limit of {} MB", task.place,
           task.vocabulary.predicates[predicate].name, kLargestState / limits::kMegabyte);
    }
    block.start = size_;
    block.size = static_cast<std::uint32_t>(bytes);
    size_ += block.size;
  }
  // Search cannot count states of no size.
  size_ = std::max<std::size_t>(size_, 1);
}

std::optional<Fact> StateLayout::find(Id predicate, const Object* objects) const {
  const Block& block = blocks_[predicate];
  std::uint32_t number = 0;
  std::uint32_t value = 1;
  for (std::size_t column = 0; column < block.columns.size(); ++column) {
    const std::uint32_t own = block.columns[column].number_of(objects[column]);
    if (own == ObjectSet::kAbsent) return std::nullopt;
    if (column == block.determined)
      value += own;
    else
      number = number * block.columns[column].size() + own;
  }
  Fact fact = block.field(number);
  fact.value = value;
  return fact;
}

Row StateLayout::Block::row(std::uint32_t number, std::uint32_t value,
                            std::span<Object> room) const {
  for (std::size_t column = columns.size(); column-- > 0;) {
    const auto objects = static_cast<std::uint32_t>(columns[column].size());
    room[column] = columns[column][column == determined ? value - 1 : number % objects];
    if (column != determined) number /= objects;
  }
  return room.first(columns.size());
}

Row StateLayout::row_of(const Change& change, std::span<Object, kMostArguments> room) const {
  const Block& block = blocks_[change.predicate];
  const std::uint32_t bits = change.fact.bit - 8 * block.start;
  return block.row(block.field_bytes == 0 ? bits : bits / (8 * block.field_bytes),
                   change.fact.value, room);
}

std::uint32_t StateLayout::Block::compare_at(std::uint32_t byte, StateView before, StateView after,
                                             Id predicate, std::vector<Change>& changes) const {
  if (field_bytes == 0) {
    for (unsigned bits = before[byte] ^ after[byte]; bits != 0; bits &= bits - 1) {
      const Fact fact{8 * byte + std::countr_zero(bits)};
      changes.push_back({fact, fact.holds_in(after), predicate});
    }
    return byte + 1;
  }
  Fact fact = field((byte - start) / field_bytes);
  for (const bool is_true : {false, true}) {
    fact.value = fact.field_in(is_true ? after : before);
    if (fact.value != 0) changes.push_back({fact, is_true, predicate});
  }
  return fact.bit / 8 + field_bytes;
}

void StateLayout::compare(StateView before, StateView after, std::vector<Change>& changes) const {
  changes.clear();
  Id predicate = 0;
  for (std::uint32_t byte = 0; (byte = next_difference(before, after, byte)) < size_;) {
    while (byte >= blocks_[predicate].start + blocks_[predicate].size) ++predicate;
    byte = blocks_[predicate].compare_at(byte, before, after, predicate, changes);
  }
}

void StateLayout::read(StateView state, Id predicate, Table& atoms) const {
  const Block& block = blocks_[predicate];
  std::array<Object, kMostArguments> room;
  atoms.clear();
  if (block.field_bytes > 0) {
    for (std::uint32_t number = 0; number < block.size / block.field_bytes; ++number) {
      if (const auto value = block.field(number).field_in(state))
        atoms.add(block.row(number, value, room));
    }
    return;
  }
  for (std::uint32_t byte = 0; byte < block.size; ++byte) {
    for (unsigned bits = state[block.start + byte]; bits != 0; bits &= bits - 1)
      atoms.add(block.row(8 * byte + std::countr_zero(bits), 1, room));
  }
}

void StateLayout::clear(std::span<std::uint8_t> state, Id predicate) const {
  std::ranges::fill(state.subspan(blocks_[predicate].start, blocks_[predicate].size), 0);
}

}  // namespace crtr::pddl

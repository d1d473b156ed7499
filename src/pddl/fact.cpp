#include "pddl/fact.h"

#include <algorithm>
#include <stdexcept>

namespace crtr::pddl {
namespace {

/// The fields of a list from `place` on.
std::span<std::uint8_t> fields_from(const Fact& fact, std::size_t place,
                                    std::span<std::uint8_t> state) {
  return state.subspan(fact.bit / 8 + place * fact.bytes, (fact.listed - place) * fact.bytes);
}

}  // namespace

std::size_t Fact::place_in(StateView state) const {
  std::size_t low = 0;
  for (std::size_t high = listed; low < high;) {
    const std::size_t middle = (low + high) / 2;
    // Less one, an empty field wraps round to the highest value.
    if (field_in(state, middle) - 1 < value - 1)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void Fact::add_to(std::span<std::uint8_t> state) const {
  if (bytes == 0) {
    state[bit / 8] |= 1 << bit % 8;
    return;
  }
  std::span<std::uint8_t> field = state.subspan(bit / 8, bytes);
  if (listed > 0) {
    if (holds_in(state)) return;
    if (field_in(state, listed - 1) != 0) throw StateIsFull();
    field = fields_from(*this, place_in(state), state);
    std::shift_right(field.begin(), field.end(), bytes);
  } else if (const std::uint64_t other = field_in(state); other != 0 && other != value) {
    throw std::logic_error("two atoms are true that were proved to exclude each other");
  }
  for (std::uint32_t i = 0; i < bytes; ++i) field[i] = value >> 8 * i;
}

void Fact::delete_from(std::span<std::uint8_t> state) const {
  if (bytes == 0) {
    state[bit / 8] &= ~(1 << bit % 8);
    return;
  }
  if (!holds_in(state)) return;
  const std::span<std::uint8_t> fields =
      listed > 0 ? fields_from(*this, place_in(state), state) : state.subspan(bit / 8, bytes);
  std::shift_left(fields.begin(), fields.end(), bytes);
  std::ranges::fill(fields.last(bytes), 0);
}

}  // namespace crtr::pddl

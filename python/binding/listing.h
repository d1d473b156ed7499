#pragma once

#include <functional>

#include "binding.h"

namespace crtr::python {

constexpr int kMostMoves = 65536;

/// The legal moves of one state, and the states that they lead to.
struct Listing {
  struct Entry {
    Move move = 0;
    std::size_t place = 0;  ///< In the order that the user's `expand` gave them.
  };

  std::vector<Entry> entries;
  std::vector<std::uint8_t> children;  ///< By place.
  std::size_t state_size = 0;

  StateView child(const Entry& entry) const {
    return StateView(children).subspan(entry.place * state_size, state_size);
  }
  /// Null for an illegal move.
  const Entry* find(Move move) const;
  /// Gives an entry whose number is taken the next free one, and sorts them all. `on_clash` hears
  /// the places of two that wanted the same number.
  void settle(const std::function<void(std::size_t, std::size_t)>& on_clash);
  /// Numbers the entries from 0.
  void close_gaps();
  void append_to(Successors& out) const;
};

/// The number that a move's label asks for. It comes from the label's value alone, so it means the
/// same in every state and in a run that resumes. A label that is not made of whole numbers, text
/// and tuples goes by its `place`. `_native.py` does the same in compiled code.
Move number_of(nb::handle label, std::size_t place);

}  // namespace crtr::python

#include "listing.h"

#include <algorithm>
#include <bitset>

namespace crtr::python {

const Listing::Entry* Listing::find(Move move) const {
  const auto found = std::ranges::lower_bound(entries, move, {}, &Entry::move);
  return found != entries.end() && found->move == move ? &*found : nullptr;
}

void Listing::settle(const std::function<void(std::size_t, std::size_t)>& on_clash) {
  if (std::ranges::adjacent_find(entries, std::greater_equal(), &Entry::move) == entries.end())
    return;
  if (entries.size() > kMostMoves) fail("a state may have at most 65,536 legal moves");
  std::bitset<kMostMoves> taken;
  for (Entry& entry : entries) {
    if (taken[entry.move])
      on_clash(std::ranges::find(entries, entry.move, &Entry::move)->place, entry.place);
    while (taken[entry.move]) ++entry.move;
    taken.set(entry.move);
  }
  std::ranges::sort(entries, {}, &Entry::move);
}

void Listing::close_gaps() {
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i].move = static_cast<Move>(i);
}

void Listing::append_to(Successors& out) const {
  for (const Entry& entry : entries) out.add(entry.move, child(entry));
}

Move number_of(nb::handle label, std::size_t place) {
  constexpr unsigned kBase = 251;
  PyObject* const object = label.ptr();
  unsigned number = 0;
  if (PyTuple_Check(object)) {
    for (const nb::handle part : nb::borrow<nb::tuple>(label))
      number = number * kBase + number_of(part, place);
  } else if (PyUnicode_Check(object)) {
    for (Py_ssize_t i = 0; i < PyUnicode_GetLength(object); ++i)
      number = number * kBase + PyUnicode_ReadChar(object, i);
  } else if (PyIndex_Check(object) != 0 && !PyBool_Check(object)) {
    number = PyLong_AsUnsignedLongMask(object);
    if (PyErr_Occurred() != nullptr) {  // An array only claims to be a number.
      PyErr_Clear();
      number = place;
    }
  } else {
    number = place;
  }
  return static_cast<Move>(number);
}

}  // namespace crtr::python

#pragma once

#include "data/decide/collection.h"
#include "data/decide/inspection.h"

namespace crtr::data {

/// A wanted value, and its column in the store.
struct Feature {
  std::size_t place;
  std::size_t column;
};

/// Leaves out the values that only count time. Throws Error where that cannot be told, where
/// nothing else varies, and where such a value shows that the rows may be out of order.
void drop_clocks(const Collection& all, const Inspection& seen, const Choices& choices,
                 std::vector<Feature>& features, Notes& notes);

}  // namespace crtr::data

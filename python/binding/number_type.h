#pragma once

#include "binding.h"

namespace crtr::python {

/// The NumPy type of a state's values.
class NumberType {
 public:
  /// `kind` is NumPy's letter: b, i, u or f.
  NumberType(char kind, std::size_t size) : kind_(kind), size_(size) {}

  std::size_t size() const { return size_; }
  /// Fills `out` from an array, a list or a tuple. False if that is of another size or an unusual
  /// form, or has a value that this type cannot hold exactly.
  bool read(nb::handle values, std::span<std::uint8_t> out) const;
  /// Whether no value of `some` is greater than the same one of `others`.
  bool none_greater(StateView some, StateView others) const;

 private:
  char kind_;
  std::size_t size_;
};

/// Like `NumberType::read`, but rounds, and wants finite numbers.
bool read_row(nb::handle values, std::span<float> out);

}  // namespace crtr::python

// Reads Python's numbers in their usual forms without a call to NumPy, which takes microseconds.
#include "number_type.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace crtr::python {
namespace {

/// Calls `act` with a value of the C++ type that stands for NumPy's.
template <class Act>
bool with_type(char kind, std::size_t size, const Act& act) {
  if (kind == 'f') return size == 4 ? act(float{}) : act(double{});
  const bool has_sign = kind == 'i';
  switch (size) {
    case 1:
      return has_sign ? act(std::int8_t{}) : act(std::uint8_t{});
    case 2:
      return has_sign ? act(std::int16_t{}) : act(std::uint16_t{});
    case 4:
      return has_sign ? act(std::int32_t{}) : act(std::uint32_t{});
    default:
      return has_sign ? act(std::int64_t{}) : act(std::uint64_t{});
  }
}

/// NumPy's letter for a buffer's format, or 0.
char kind_of(std::string_view format) {
  const auto among = [&](std::string_view letters) {
    return format.size() == 1 && letters.find(format[0]) != std::string_view::npos;
  };
  return among("bhilq") ? 'i' : among("?BHILQ") ? 'u' : among("fd") ? 'f' : '\0';
}

/// States lie back to back, so their values may not be aligned.
template <class Number>
Number value_at(const void* values, std::size_t index) {
  Number value;
  std::memcpy(&value, static_cast<const char*>(values) + index * sizeof value, sizeof value);
  return value;
}

template <class To, class From>
bool holds(From value) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::is_integral_v<To> && std::is_integral_v<From>) {
    return std::in_range<To>(value);
  } else if constexpr (std::is_integral_v<To>) {
    return value >= static_cast<double>(Limits::min()) &&
           value < static_cast<double>(Limits::max()) + 1 && static_cast<To>(value) == value;
  } else if constexpr (std::is_integral_v<From>) {
    return std::abs(static_cast<double>(value)) < static_cast<double>(1ULL << Limits::digits);
  } else {
    return static_cast<To>(value) == value;
  }
}

template <class To, bool kExact>
class NumberReader {
 public:
  explicit NumberReader(std::span<std::byte> out) : rest_(out) {}

  bool fill_from(PyObject* values) { return take(values, 0) && rest_.empty(); }

 private:
  static constexpr int kMostAxes = 8;

  bool take(PyObject* item, int axis) {
    if (PyLong_CheckExact(item)) {
      int overflow = 0;
      const std::int64_t value = PyLong_AsLongLongAndOverflow(item, &overflow);
      return overflow == 0 && put<std::int64_t>(&value, 1);
    }
    if (PyFloat_CheckExact(item)) {
      const double value = PyFloat_AsDouble(item);
      return put<double>(&value, 1);
    }
    if (PyBool_Check(item)) {
      const std::uint8_t value = item == Py_True ? 1 : 0;
      return put<std::uint8_t>(&value, 1);
    }
    if (PyList_Check(item)) return take_each(nb::borrow<nb::list>(item), axis);
    if (PyTuple_Check(item)) return take_each(nb::borrow<nb::tuple>(item), axis);
    return take_buffer(item);
  }

  /// Rows of different lengths are refused, since a flat state would lose where they end.
  template <class Items>
  bool take_each(const Items& items, int axis) {
    std::optional<std::size_t> row_bytes;
    for (const nb::handle item : items) {
      const std::size_t before = rest_.size();
      if (axis == kMostAxes || !take(item.ptr(), axis + 1)) return false;
      if (row_bytes && *row_bytes != before - rest_.size()) return false;
      row_bytes = before - rest_.size();
    }
    return true;
  }

  /// Of an array, or one of NumPy's scalars.
  bool take_buffer(PyObject* item) {
    Py_buffer view;
    if (PyObject_GetBuffer(item, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
      PyErr_Clear();
      return false;
    }
    const char kind = kind_of(view.format);
    const bool taken = kind != '\0' && with_type(kind, view.itemsize, [&]<class From>(From) {
                         return put<From>(view.buf, view.len / sizeof(From));
                       });
    PyBuffer_Release(&view);
    return taken;
  }

  template <class From>
  bool put(const void* values, std::size_t count) {
    if (count * sizeof(To) > rest_.size()) return false;
    std::byte* const out = rest_.data();
    rest_ = rest_.subspan(count * sizeof(To));
    if constexpr (std::is_same_v<From, To>) {
      if (count > 0) std::memcpy(out, values, count * sizeof(To));
    } else {
      for (std::size_t i = 0; i < count; ++i) {
        const auto given = value_at<From>(values, i);
        if (kExact && !holds<To>(given)) return false;
        const auto value = static_cast<To>(+given);
        std::memcpy(out + i * sizeof value, &value, sizeof value);
      }
    }
    return true;
  }

  std::span<std::byte> rest_;
};

}  // namespace

bool NumberType::read(nb::handle values, std::span<std::uint8_t> out) const {
  const bool filled = with_type(kind_, size_, [&]<class To>(To) {
    return NumberReader<To, true>(std::as_writable_bytes(out)).fill_from(values.ptr());
  });
  return filled && (kind_ != 'b' || std::ranges::max(out) <= 1);
}

bool NumberType::none_greater(StateView some, StateView others) const {
  return with_type(kind_, size_, [&]<class Number>(Number) {
    for (std::size_t i = 0; i < some.size() / sizeof(Number); ++i) {
      if (!(value_at<Number>(some.data(), i) <= value_at<Number>(others.data(), i))) return false;
    }
    return true;
  });
}

bool read_row(nb::handle values, std::span<float> out) {
  return NumberReader<float, false>(std::as_writable_bytes(out)).fill_from(values.ptr()) &&
         std::ranges::all_of(out, [](float value) { return std::isfinite(value); });
}

}  // namespace crtr::python

#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cstring>
#include <functional>
#include <span>

#include "core/fail.h"
#include "core/watch.h"
#include "crtr/domain.h"
#include "crtr/heuristic.h"

// The thin layer under the Python package. Arrays cross it as bytes, and the package shapes them.
namespace crtr::python {

namespace nb = nanobind;

using Shape = std::tuple<int, int, int>;  ///< A Layout's rows, columns and categories.

template <class Items>
nb::bytes to_bytes(const Items& items) {
  return nb::bytes(items.data(), items.size() * sizeof(items[0]));
}

template <class Item>
std::vector<Item> from_bytes(const nb::bytes& bytes) {
  std::vector<Item> items(bytes.size() / sizeof(Item));
  if (!items.empty()) std::memcpy(items.data(), bytes.data(), items.size() * sizeof(Item));
  return items;
}

/// uint16 cells if the shape has categories, else float32 values.
Observations observations_from(const nb::bytes& bytes, const Shape& shape);

/// Runs `work` on this thread with the GIL released, under a watch that Ctrl-C sets off. Then
/// raises KeyboardInterrupt.
void run_interruptibly(const std::function<void()>& work);
/// For work that has to be asked to stop: it is not watched, but is handed the question.
void run_stoppably(const std::function<void(const std::function<bool()>& should_stop)>& work);

/// If `error` is KeyboardInterrupt on a thread within those two, keeps it for them to raise.
bool keep_interrupt(const nb::python_error& error);

/// Runs `call` with the GIL. Ctrl-C inside it stops the work as it does anywhere else.
template <class Call>
auto calling_python(const Call& call) {
  const nb::gil_scoped_acquire held;
  try {
    return call();
  } catch (const nb::python_error& error) {
    if (keep_interrupt(error)) throw Stopped(nullptr);
    throw;
  }
}

/// Python code can return anything, and C++ trusts these sizes.
template <class Item>
void copy_exactly(const nb::object& bytes, std::span<Item> out, std::string_view what) {
  const auto given = nb::cast<nb::bytes>(bytes);
  if (given.size() != out.size_bytes())
    fail("{} returned {} values, not {}", what, given.size() / sizeof(Item), out.size());
  std::memcpy(out.data(), given.data(), given.size());
}

void bind_data(nb::module_& module);
void bind_domains(nb::module_& module);
void bind_own_domains(nb::module_& module);
void bind_models(nb::module_& module);
void bind_training(nb::module_& module);
void bind_search(nb::module_& module);

}  // namespace crtr::python

#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <cstring>
#include <functional>
#include <span>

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

/// Runs `work` on a thread of its own, with the GIL released. On Ctrl-C it sets `stop`, waits for
/// `work` to notice, and raises KeyboardInterrupt.
void run_interruptibly(const std::function<void(const std::atomic<bool>& stop)>& work);

/// A domain that calls the methods of `crtr._domain.Adapter`.
std::shared_ptr<Domain> adapt_domain(nb::object adapter);

/// Heuristics that call `rate(states, goal, rows, cols)`. Both arguments must outlive them.
HeuristicFactory callable_heuristic(const Domain& domain, nb::handle rate);

void bind_domains(nb::module_& module);
void bind_models(nb::module_& module);
void bind_training(nb::module_& module);
void bind_search(nb::module_& module);

}  // namespace crtr::python

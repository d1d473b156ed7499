#include <utility>

#include "binding.h"

namespace crtr::python {
namespace {

/// What a signal's handler raised during this thread's work, if it is at work.
thread_local std::exception_ptr* raised = nullptr;

bool was_interrupted() {
  if (*raised) return true;
  const nb::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) *raised = std::make_exception_ptr(nb::python_error());
  return *raised != nullptr;
}

}  // namespace

bool keep_interrupt(const nb::python_error& error) {
  if (raised == nullptr || !error.matches(PyExc_KeyboardInterrupt)) return false;
  *raised = std::make_exception_ptr(error);
  return true;
}

void run_stoppably(const std::function<void(const std::function<bool()>& should_stop)>& work) {
  // Taking the GIL may mean waiting for another Python thread.
  constexpr double kSecondsBetweenLooks = 0.05;
  std::exception_ptr own;
  std::exception_ptr failure;
  std::exception_ptr* const outer = std::exchange(raised, &own);
  try {
    const nb::gil_scoped_release released;
    Stopwatch since_look;
    work([&] {
      if (!own && since_look.seconds() < kSecondsBetweenLooks) return false;
      since_look = {};
      return was_interrupted();
    });
  } catch (...) {
    failure = std::current_exception();
  }
  raised = outer;
  if (own || failure) std::rethrow_exception(own ? own : failure);
}

void run_interruptibly(const std::function<void()>& work) {
  run_stoppably([&](const std::function<bool()>& should_stop) { run_until(should_stop, work); });
}

}  // namespace crtr::python

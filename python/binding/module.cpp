#include <chrono>
#include <future>

#include "binding.h"
#include "crtr/error.h"

namespace crtr::python {

Observations observations_from(const nb::bytes& bytes, const Shape& shape) {
  Observations observations{std::make_from_tuple<Layout>(shape)};
  if (observations.layout.categorical()) {
    observations.cells = from_bytes<Cell>(bytes);
  } else {
    observations.values = from_bytes<float>(bytes);
  }
  return observations;
}

void run_interruptibly(const std::function<void(const std::atomic<bool>& stop)>& work) {
  std::atomic<bool> stop{false};
  std::future<void> outcome = std::async(std::launch::async, [&] { work(stop); });
  const auto ends_soon = [&] {
    const nb::gil_scoped_release released;
    return outcome.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  while (!ends_soon()) {
    if (!stop && PyErr_CheckSignals() != 0) stop = true;
  }
  if (stop) throw nb::python_error();
  outcome.get();
}

}  // namespace crtr::python

NB_MODULE(_core, module) {
  using namespace crtr::python;
  const nb::exception<crtr::Error> error(module, "Error", PyExc_ValueError);
  module.attr("version") = CRTR_VERSION;
  bind_domains(module);
  bind_models(module);
  bind_training(module);
  bind_search(module);
}

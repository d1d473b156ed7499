#include "binding.h"
#include "core/library_folder.h"
#include "core/plugin.h"
#include "crtr/error.h"
#include "video/helper.h"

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

}  // namespace crtr::python

NB_MODULE(_core, module) {
  using namespace crtr::python;
  // An error that a program keeps until it exits holds on to its domain, which is no fault.
  nb::set_leak_warnings(false);
  const nb::exception<crtr::Error> error(module, "Error", PyExc_ValueError);
  module.attr("version") = CRTR_VERSION;
  module.def("library_folder", crtr::library_folder);
  crtr::find_torch_with([] {
    return calling_python([] {
      return nb::cast<std::vector<std::filesystem::path>>(
          nb::module_::import_("crtr._backend").attr("libraries")());
    });
  });
  crtr::video::use_python(nb::cast<std::string>(nb::module_::import_("sys").attr("executable")));
  bind_data(module);
  bind_domains(module);
  bind_own_domains(module);
  bind_models(module);
  bind_training(module);
  bind_search(module);
}

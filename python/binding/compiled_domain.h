#pragma once

#include "adapted_domain.h"

namespace crtr::python {

/// For a class with `compiled`: its rules run as Numba's machine code, without the GIL.
std::shared_ptr<Domain> compile_domain(nb::object adapter);

}  // namespace crtr::python

#pragma once

namespace crtr::cli {

/// If pip's launcher started the command, training will use the torch of that Python.
void borrow_pythons_torch();

}  // namespace crtr::cli

#pragma once

#include "pddl/language.h"
#include "pddl/read/source.h"

// Mistakes are one Error, with a line for each that starts with "source:line:".
namespace crtr::pddl {

Schema read_schema(const Source& source);
Statement read_statement(const Schema& rules, const Source& source);

}  // namespace crtr::pddl

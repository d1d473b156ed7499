#pragma once

#include "domains/pddl/language.h"
#include "domains/pddl/read/source.h"

// Mistakes are one Error, with a line for each that starts with "source:line:".
namespace crtr::pddl {

Rules read_rules(const Source& source);
Statement read_statement(const Rules& rules, const Source& source);

}  // namespace crtr::pddl

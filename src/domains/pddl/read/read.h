#pragma once

#include <string>
#include <string_view>

#include "domains/pddl/language.h"

// `text` is from `plain_text`. A mistake is an Error that starts with "source:line:".
namespace crtr::pddl {

Rules read_rules(std::string source, std::string_view text);
Statement read_statement(const Rules& rules, std::string source, std::string_view text);

}  // namespace crtr::pddl

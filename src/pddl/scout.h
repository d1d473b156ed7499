#pragma once

#include "crtr/scout.h"
#include "pddl/successor_generator.h"

namespace crtr::pddl {

std::unique_ptr<Scout> make_scout(std::shared_ptr<SuccessorGenerator> generator);

}  // namespace crtr::pddl

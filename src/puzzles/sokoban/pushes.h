#pragma once

#include <memory>

#include "crtr/domain.h"
#include "domain/parameters.h"
#include "puzzles/sokoban/generator.h"

// Sokoban by pushes takes the same problems as Sokoban by steps. Move 4 * box + direction pushes a
// box, counted in reading order, and leaves the player on the first cell that they can walk to.
// A push is illegal if the rules prove that it loses, or that another may as well come first. Both
// proofs are about the usual goal, so any other has to be reached by steps.
namespace crtr::sokoban {

std::shared_ptr<const Domain> make_push_domain(std::shared_ptr<const Domain> by_steps,
                                               const LevelKind& kind, Parameters& parameters);

/// The fewest pushes if no box were in another's way, or infinity if even then there is no plan.
/// Boxes that are frozen on targets count as walls.
float matching_bound(const Problem& level, StateView state);

}  // namespace crtr::sokoban

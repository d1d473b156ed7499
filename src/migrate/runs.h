#pragma once

#include <optional>
#include <string>

#include "crtr/domain.h"
#include "crtr/recipe.h"

// Recipes and runs' folders of earlier formats.
namespace crtr::migrate {

/// In a recipe of version 1, two settings also switched something else: the assignment that says
/// so.
std::optional<std::string> implied_by(std::string_view key, const Recipe& recipe);

/// The text whose checksum `reproduce` put in the name of a run's folder, with recipes of
/// version 1.
std::string text_for_folder_name(const Recipe& recipe);

/// The bytes of a practice.bin, as today's version has them.
std::string practice_of_version_1(std::string_view bytes);

/// The domain with the terms that such a run has learnt from, if they are not its usual ones.
std::shared_ptr<const Domain> encoding_of_version_1(const Domain& domain);

}  // namespace crtr::migrate

#pragma once

#include "crtr/notation.h"

// Files that mostly hold one instance, and may hold many.
namespace crtr {

/// For the instance that has just been read, counted from 1, if it has no name of its own: the
/// file's name where it is the only one, and otherwise its number.
std::string name_by_place(Lines& lines, std::size_t number);

/// Whether the file's name shows it to be a note, a picture or a result, and no instance.
bool is_beside_instances(const std::filesystem::path& file);

}  // namespace crtr

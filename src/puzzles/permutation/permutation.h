#pragma once

#include <filesystem>
#include <memory>

#include "crtr/domain.h"
#include "domain/parameters.h"
#include "puzzles/permutation/puzzle.h"

namespace crtr::perm {

/// `puzzle` must have a goal. `source` is how a user would name it: the spec, less any parameters
/// that are read here.
std::shared_ptr<const Domain> make_domain(Puzzle puzzle, std::string source,
                                          Parameters& parameters);

/// From what follows "perm:": a file, and then any parameters.
std::shared_ptr<const Domain> load_domain(std::string_view text, std::string_view defaults);

using OnKaggleRow = std::function<void(Instance, std::shared_ptr<const Domain>)>;

/// If `text`, as `load_domain` takes it, and `rows` are both Kaggle's: visits each row with the
/// rules of its own type and goal, which an invalid row may lack. Otherwise it takes no line.
bool read_submission(std::string_view text, Lines& rows, const OnKaggleRow& visit);

/// From a model's spec and rules, without the file.
std::shared_ptr<const Domain> restore_domain(std::string_view text, std::string_view rules);

/// The FILE of what `load_domain` takes.
std::filesystem::path file_named(std::string_view text);

}  // namespace crtr::perm

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crtr/domain.h"
#include "outputs.h"

// Plans as Kaggle's Santa 2023 takes them: a CSV file of id,moves, with dots between the moves.
namespace crtr::cli {

/// Writes the header. Throws Error if the file holds something else, which would be lost.
LineFile open_answers(const std::string& path);

std::string answer_line(const Domain& domain, const Instance& instance, const Plan& plan);

/// If `plans` is such a file: each instance's line, or one past the last if it has none. Those
/// lines are cut down to their moves.
std::optional<std::vector<std::size_t>> match_answers(Text& plans,
                                                      const std::vector<Instance>& instances);

}  // namespace crtr::cli

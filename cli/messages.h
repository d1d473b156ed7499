#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crtr/search.h"

// Problems and results as they travel between the ranks of one job.
namespace crtr::cli {

void pack(const Problem& problem, std::string& message);
std::vector<Problem> unpack_problems(std::string_view message);

std::string pack(const Result& result);
Result unpack_result(std::string_view message);

}  // namespace crtr::cli

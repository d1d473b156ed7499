#pragma once

#include "data/part.h"

// Members that give another's values in a new arrangement.
namespace crtr::data {

/// These `places` along the last axis, with 0 for any that is past its end.
Member picked(const Member& member, std::vector<std::size_t> places);
/// A table's columns of single values, as one of vectors.
Member stacked(std::vector<Member> columns, std::string name);
/// These `rows` of a table's column. Reading them holds the column in memory.
Member gathered(const Member& column, std::vector<std::size_t> rows);
/// With the second and third of three axes swapped.
Member transposed(const Member& array);

}  // namespace crtr::data

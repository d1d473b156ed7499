#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

// Which of a folder's files are data.
namespace crtr::data {

/// Less hidden files and a run's own, with take_2 before take_10.
std::vector<std::string> visible_names(const std::filesystem::path& folder);

bool has_data_ending(const std::filesystem::path& file);
/// Enough to tell its format.
std::string first_bytes(const std::filesystem::path& path);
/// For a file whose ending does not say so.
bool holds_data(const std::filesystem::path& file);

/// Those `names` of other endings that hold data, if they are named like the usual files or
/// `in_any_case`. The rest of their series count too, so that a slip in one does not hide it.
std::set<std::string> unusual_data(const std::filesystem::path& folder,
                                   const std::vector<std::string>& names, bool in_any_case);

}  // namespace crtr::data

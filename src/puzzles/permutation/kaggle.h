#pragma once

#include <filesystem>

#include "puzzles/permutation/puzzle.h"

// The files of Kaggle's Santa 2023 competition.
namespace crtr::perm {

/// A row of puzzles.csv.
struct KaggleRow {
  std::size_t line = 0;
  std::string id, type;
  Labels goal, start;
  int wildcards = 0;
  std::string error;  ///< The cause, if the row is invalid.
};

/// Whether this is puzzle_info.csv or puzzles.csv.
bool is_kaggle(Lines& lines);

/// puzzle_info.csv, which is `text` itself or lies beside it.
Text kaggle_moves_file(const std::filesystem::path& path, const Text& text);
/// A puzzle with no goal yet. `type` is needed if the file has several.
Puzzle read_kaggle_moves(const Text& info, const std::optional<std::string>& type);

void read_kaggle_rows(Lines& lines, const std::function<void(const KaggleRow&)>& visit);

/// Reads either file, and finds the other beside it. The goal is that of the row with `id`, or else
/// of the first row of the type. One of the two is needed if the files have several types.
Puzzle read_kaggle(const std::filesystem::path& path, const Text& text,
                   std::optional<std::string> type, const std::optional<std::string>& id);

}  // namespace crtr::perm

#pragma once

#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "crtr/domain.h"

// Plans as Kaggle's Santa 2023 takes them: a CSV file of id,moves, with dots between the moves.
namespace crtr::cli {

class AnswerFile {
 public:
  /// Throws Error if the file exists and holds something else, which would be lost.
  explicit AnswerFile(std::string path);

  /// Writes at once, so that an interrupted batch keeps what it finished.
  void add(const std::string& id, std::string moves);

 private:
  void write(const std::string& line);

  std::string path_;
  std::ofstream file_;
};

/// If `plans` is such a file: each instance's line, or one past the last if it has none. Those
/// lines are cut down to their moves.
std::optional<std::vector<std::size_t>> match_answers(Text& plans,
                                                      const std::vector<Instance>& instances);

}  // namespace crtr::cli

#pragma once

#include <fstream>
#include <string>
#include <string_view>

#include "crtr/search.h"

namespace crtr::cli {

/// A line of `solve --json`.
std::string json_line(const Domain& domain, const Instance& instance, const Result& result);

/// Says why, if the instance is invalid, and returns the exit status that the result calls for.
int judge_result(const Instance& instance, const Result& result);

/// A file of such lines. Each is written at once, so that even a killed batch keeps what it
/// finished.
class ResultFile {
 public:
  /// Throws Error if the file exists and holds something else, which would be lost.
  explicit ResultFile(std::string path);

  void add(std::string_view line);

 private:
  std::string path_;
  std::ofstream file_;
};

}  // namespace crtr::cli

#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

// Files that commands write, without harm to others.
namespace crtr::cli {

/// Throws Error if `out` is the file `input` under any name, since writing it would lose that.
void check_distinct(const std::filesystem::path& out, const std::filesystem::path& input);

/// Each line is written at once, so that even a killed batch keeps what it finished.
class LineFile {
 public:
  using Recognise = bool (*)(const std::string& path);

  /// Replaces only an empty file, or one that `holds_kind` takes for earlier lines of this `kind`.
  LineFile(std::string path, std::string_view kind, Recognise holds_kind);

  void add(std::string_view line);

 private:
  void check_written() const;

  std::string path_;
  std::ofstream file_;
};

}  // namespace crtr::cli

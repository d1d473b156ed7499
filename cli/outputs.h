#pragma once

#include <fstream>
#include <memory>
#include <string>
#include <string_view>

#include "io/atomic_file.h"

namespace crtr::cli {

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
  std::unique_ptr<AtomicFile> stream_;  ///< In place of the file, for a pipe or a device.
};

}  // namespace crtr::cli

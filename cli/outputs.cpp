#include "outputs.h"

#include <cerrno>
#include <cstring>

#include "core/fail.h"

namespace crtr::cli {

void check_distinct(const std::filesystem::path& out, const std::filesystem::path& input) {
  std::error_code absent;
  if (std::filesystem::equivalent(out, input, absent))
    fail("{}: this file is also an input, so it is not replaced", out.string());
}

LineFile::LineFile(std::string path, std::string_view kind, Recognise holds_kind)
    : path_(std::move(path)) {
  if (std::filesystem::is_regular_file(path_) && !std::filesystem::is_empty(path_) &&
      !holds_kind(path_))
    fail("{}: this is not a file of {}, so it is not replaced", path_, kind);
  file_.open(path_);
  check_written();
}

void LineFile::add(std::string_view line) {
  file_ << line << '\n' << std::flush;
  check_written();
}

void LineFile::check_written() const {
  if (!file_) fail("{}: cannot write: {}", path_, std::strerror(errno));
}

}  // namespace crtr::cli

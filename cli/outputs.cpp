#include "outputs.h"

#include <cerrno>
#include <cstring>

#include "core/fail.h"

namespace crtr::cli {

LineFile::LineFile(std::string path, std::string_view kind, Recognise holds_kind)
    : path_(std::move(path)) {
  if (is_stream(path_)) {
    stream_ = std::make_unique<AtomicFile>(path_);
    return;
  }
  if (std::filesystem::is_regular_file(path_) && !std::filesystem::is_empty(path_) &&
      !holds_kind(path_))
    fail("{}: this is not a file of {}, so it is not replaced", path_, kind);
  file_.open(path_);
  check_written();
}

void LineFile::add(std::string_view line) {
  if (stream_) return stream_->write(std::string(line) + '\n');
  file_ << line << '\n' << std::flush;
  check_written();
}

void LineFile::check_written() const {
  if (!file_) fail("{}: cannot write: {}", path_, std::strerror(errno));
}

}  // namespace crtr::cli

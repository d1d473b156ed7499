#include "io/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "core/fail.h"

namespace crtr {
namespace {

void check_written(const std::filesystem::path& path, int problem) {
  if (problem != 0) fail("{}: cannot write: {}", path.string(), std::strerror(problem));
}

int open_to_write(const std::filesystem::path& path, int flags) {
  return open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
}

/// A pipe, a device, or the file that standard output or error goes to, as /dev/stdout may be.
bool is_stream(const std::filesystem::path& path) {
  struct stat named{};
  if (stat(path.c_str(), &named) != 0) return false;
  if (!S_ISREG(named.st_mode)) return !S_ISDIR(named.st_mode);
  return std::ranges::any_of(std::array{STDOUT_FILENO, STDERR_FILENO}, [&](int descriptor) {
    struct stat open{};
    return fstat(descriptor, &open) == 0 && open.st_dev == named.st_dev &&
           open.st_ino == named.st_ino;
  });
}

/// Makes a rename last. Some file systems cannot, and the file is whole either way.
void sync_folder_of(const std::filesystem::path& path) {
  const int folder =
      open(path.has_parent_path() ? path.parent_path().c_str() : ".", O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

}  // namespace

std::filesystem::path past_links(std::filesystem::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && std::filesystem::is_symlink(path, ignored); ++links)
    path = path.parent_path() / std::filesystem::read_symlink(path);
  return path;
}

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes.remove_prefix(written);
  }
  return 0;
}

AtomicFile::AtomicFile(std::filesystem::path path) : path_(std::move(path)) {
  if (!is_stream(path_)) {
    target_ = past_links(path_);
    partial_ = target_.string() + ".partial";
  }
  descriptor_ =
      partial_.empty() ? open_to_write(path_, O_APPEND) : open_to_write(partial_, O_TRUNC);
  if (descriptor_ < 0) check_written(path_, errno);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!partial_.empty()) unlink(partial_.c_str());
}

void AtomicFile::write(std::string_view bytes) const {
  check_written(path_, write_all(descriptor_, bytes));
}

void AtomicFile::commit() {
  if (partial_.empty()) return;
  if (fsync(descriptor_) != 0 || close(std::exchange(descriptor_, -1)) != 0 ||
      std::rename(partial_.c_str(), target_.c_str()) != 0)
    check_written(path_, errno);
  partial_.clear();
  sync_folder_of(target_);
}

void write_atomically(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void append_to_file(const std::filesystem::path& path, std::string_view bytes) {
  const int descriptor = open_to_write(path, O_APPEND);
  int problem = descriptor < 0 ? errno : write_all(descriptor, bytes);
  if (descriptor >= 0 && close(descriptor) != 0 && problem == 0) problem = errno;
  check_written(path, problem);
}

void make_folder(const std::filesystem::path& path) {
  std::error_code problem;
  std::filesystem::create_directories(path, problem);
  if (problem) fail("{}: cannot create the folder: {}", path.string(), problem.message());
}

}  // namespace crtr

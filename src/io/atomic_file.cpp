#include "io/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <optional>
#include <random>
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

std::filesystem::path folder_of(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// Standard output or error, if that is where `path` leads.
std::optional<int> standard_stream(const std::filesystem::path& path) {
  struct stat named{};
  if (stat(path.c_str(), &named) != 0) return std::nullopt;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open{};
    if (fstat(descriptor, &open) == 0 && open.st_dev == named.st_dev && open.st_ino == named.st_ino)
      return descriptor;
  }
  return std::nullopt;
}

int open_stream(const std::filesystem::path& path) {
  // A socket cannot be opened by name, and a file opened again would have a position of its own.
  const std::optional<int> standard = standard_stream(path);
  return standard ? fcntl(*standard, F_DUPFD_CLOEXEC, 0) : open_to_write(path, O_APPEND);
}

/// One that no other writer takes, on this machine or another.
std::filesystem::path passing_name(const std::filesystem::path& folder) {
  std::random_device random;
  return folder / fmt::format(".crtr-{:08x}{:08x}.partial", random(), random());
}

int open_nameless(const std::filesystem::path& folder) {
#ifdef O_TMPFILE
  const int linkable = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (linkable >= 0) return linkable;
#endif
  const std::filesystem::path name = passing_name(folder);
  const int descriptor = open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor >= 0) unlink(name.c_str());
  return descriptor;
}

/// Returns 0, or the errno.
int copy_all(int from, int to) {
  std::array<char, 1 << 16> buffer{};
  for (off_t offset = 0;;) {
    const ssize_t count = pread(from, buffer.data(), buffer.size(), offset);
    if (count <= 0) return count < 0 ? errno : 0;
    if (const int problem = write_all(to, {buffer.data(), static_cast<std::size_t>(count)}))
      return problem;
    offset += count;
  }
}

/// Returns 0, or the errno. Where a nameless file cannot be linked, as on NFS, it is copied.
int give_name(int nameless, const std::filesystem::path& name) {
  if (fsync(nameless) != 0) return errno;
  const std::string own = fmt::format("/proc/self/fd/{}", nameless);
  if (linkat(AT_FDCWD, own.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) return 0;
  const int copy = open_to_write(name, O_EXCL);
  if (copy < 0) return errno;
  int problem = copy_all(nameless, copy);
  if (problem == 0 && fsync(copy) != 0) problem = errno;
  if (close(copy) != 0 && problem == 0) problem = errno;
  return problem;
}

/// Makes a rename last. Some file systems cannot, and the file is whole either way.
void sync_folder_of(const std::filesystem::path& path) {
  const int folder = open(folder_of(path).c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

}  // namespace

bool is_stream(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::is_other(path, absent) || standard_stream(path);
}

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

AtomicFile::AtomicFile(std::filesystem::path path, Order order) : path_(std::move(path)) {
  std::error_code absent;
  if (std::filesystem::is_directory(path_, absent)) check_written(path_, EISDIR);
  const bool stream = is_stream(path_);
  if (!stream || order == Order::any) {
    draft_ = open_nameless(stream ? std::filesystem::temp_directory_path()
                                  : folder_of(past_links(path_)));
    if (draft_ < 0) check_written(path_, errno);
  }
  if (!stream) return;
  stream_ = open_stream(path_);
  const int problem = stream_ < 0 ? errno : 0;
  if (problem != 0 && draft_ >= 0) close(draft_);
  check_written(path_, problem);
}

AtomicFile::~AtomicFile() {
  if (stream_ >= 0) close(stream_);
  if (draft_ >= 0) close(draft_);
}

void AtomicFile::write(std::string_view bytes) const {
  check_written(path_, write_all(draft_ >= 0 ? draft_ : stream_, bytes));
}

void AtomicFile::seek(std::uint64_t offset) const {
  if (lseek(draft_, static_cast<off_t>(offset), SEEK_SET) < 0) check_written(path_, errno);
}

void AtomicFile::commit() const {
  if (stream_ >= 0) return check_written(path_, draft_ >= 0 ? copy_all(draft_, stream_) : 0);
  // A link cannot replace a file, so the draft has a name of its own until the rename.
  const std::filesystem::path target = past_links(path_);
  const std::filesystem::path passing = passing_name(folder_of(target));
  int problem = give_name(draft_, passing);
  if (problem == 0 && std::rename(passing.c_str(), target.c_str()) != 0) problem = errno;
  if (problem != 0) unlink(passing.c_str());
  check_written(path_, problem);
  sync_folder_of(target);
}

void write_atomically(const std::filesystem::path& path, std::string_view bytes) {
  const AtomicFile file(path);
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

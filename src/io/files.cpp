#include "io/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "core/fail.h"

namespace crtr {
namespace {

/// Returns 0, or the errno of the step that failed.
int write_file(const std::filesystem::path& path, int flags, std::string_view bytes, bool durable) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) return errno;
  int problem = 0;
  while (!bytes.empty() && problem == 0) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      problem = errno;
    }
  }
  if (problem == 0 && durable && fsync(descriptor) != 0) problem = errno;
  if (close(descriptor) != 0 && problem == 0) problem = errno;
  return problem;
}

void check_written(const std::filesystem::path& path, int problem) {
  if (problem != 0) fail("{}: cannot write: {}", path.string(), std::strerror(problem));
}

constexpr auto kCrcTable = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    table[byte] = byte;
    for (int bit = 0; bit < 8; ++bit)
      table[byte] = (table[byte] >> 1) ^ ((table[byte] & 1) * 0x82f63b78);
  }
  return table;
}();

}  // namespace

void write_atomically(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code ignored;
  if (std::filesystem::is_other(std::filesystem::status(path, ignored))) {
    return append_to_file(path, bytes);  // A pipe or a device must not be replaced by a file.
  }
  const std::filesystem::path partial = path.string() + ".partial";
  int problem = write_file(partial, O_TRUNC, bytes, true);
  if (problem == 0 && std::rename(partial.c_str(), path.c_str()) != 0) problem = errno;
  if (problem != 0) std::filesystem::remove(partial, ignored);
  check_written(path, problem);
}

void append_to_file(const std::filesystem::path& path, std::string_view bytes) {
  check_written(path, write_file(path, O_APPEND, bytes, false));
}

void make_folder(const std::filesystem::path& path) {
  std::error_code problem;
  std::filesystem::create_directories(path, problem);
  if (problem) fail("{}: cannot create the folder: {}", path.string(), problem.message());
}

FolderLock::FolderLock(const std::filesystem::path& folder) {
  make_folder(folder);
  descriptor_ = open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) check_written(folder, errno);
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    fail("{}: another run is using this folder", folder.string());
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

std::uint32_t crc32c(std::string_view bytes, std::uint32_t previous) {
  std::uint32_t crc = ~previous;
  for (const char byte : bytes)
    crc = (crc >> 8) ^ kCrcTable[(crc ^ static_cast<unsigned char>(byte)) & 0xff];
  return ~crc;
}

}  // namespace crtr

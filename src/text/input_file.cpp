#include "text/input_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "core/fail.h"
#include "core/limits.h"
#include "core/watch.h"

namespace crtr {
namespace {

/// A pipe may stay silent for ever, and the wait must not outlast a stop.
void wait_for_input(int descriptor) {
  constexpr int kMilliseconds = 50;
  for (pollfd wanted{descriptor, POLLIN, 0}; poll(&wanted, 1, kMilliseconds) <= 0;) check_stop();
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path == "-" ? "<stdin>" : path.string()),
      descriptor_(path == "-" ? dup(STDIN_FILENO)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) fail("{}: {}", name_, std::strerror(errno));
}

InputFile::~InputFile() { close(descriptor_); }

std::size_t InputFile::size() const {
  struct stat status{};
  return fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

void InputFile::check_size(std::size_t most) const {
  if (std::max(size(), position_) > most)
    fail("{}: the file is over the limit of {} MB", name_, most / limits::kMegabyte);
}

std::size_t InputFile::read(std::span<char> bytes) {
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    wait_for_input(descriptor_);
    const ssize_t count = ::read(descriptor_, &bytes[filled], bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR && errno != EAGAIN) fail("{}: {}", name_, std::strerror(errno));
    filled += std::max<ssize_t>(count, 0);
  }
  position_ += filled;
  return filled;
}

void InputFile::read_rest(std::string& bytes, std::size_t most) {
  check_size(most);
  bytes.reserve(size());
  std::array<char, 1 << 16> buffer{};
  while (const std::size_t count = read(buffer)) {
    check_size(most);
    bytes.append(buffer.data(), count);
  }
}

std::string read_bytes(const std::filesystem::path& path, std::size_t most) {
  std::string bytes;
  InputFile(path).read_rest(bytes, most);
  return bytes;
}

}  // namespace crtr

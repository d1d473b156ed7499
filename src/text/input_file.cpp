#include "text/input_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

#include "core/fail.h"
#include "core/limits.h"
#include "core/watch.h"
#include "text/user_names.h"

namespace crtr {

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path == "-" ? "<stdin>" : shown_name(path.string(), PATH_MAX)),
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

bool InputFile::has_input_within(int milliseconds) const {
  pollfd wanted{descriptor_, POLLIN, 0};
  return poll(&wanted, 1, milliseconds) > 0;
}

std::size_t InputFile::read_some(std::span<char> bytes) {
  // A pipe may stay silent for ever, and the wait must not outlast a stop.
  constexpr int kMilliseconds = 50;
  while (true) {
    while (!has_input_within(kMilliseconds)) check_stop();
    const ssize_t count = ::read(descriptor_, bytes.data(), bytes.size());
    position_ += std::max<ssize_t>(count, 0);
    if (count >= 0) return count;
    if (errno != EINTR && errno != EAGAIN) fail("{}: {}", name_, std::strerror(errno));
  }
}

std::size_t InputFile::read(std::span<char> bytes, bool may_stop_short) {
  std::size_t filled = 0;
  for (bool has_line = false; filled < bytes.size() && !ended_;) {
    if (may_stop_short && has_line && !has_input_within(0)) break;
    const std::size_t count = read_some(bytes.subspan(filled));
    has_line = has_line || std::memchr(&bytes[filled], '\n', count) != nullptr;
    filled += count;
    ended_ = count == 0;
  }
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

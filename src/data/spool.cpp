#include "data/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "core/fail.h"
#include "io/atomic_file.h"

namespace crtr {
namespace {

/// Left free at the start of the file, for a header.
constexpr std::size_t kHeadroom = 4096;

/// /tmp is often kept in memory, which would defeat the purpose.
std::string scratch_folder() {
  const char* chosen = std::getenv("TMPDIR");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

[[noreturn]] void fail_to_keep(std::string_view cause) {
  fail("cannot keep the data in {}: {}; set TMPDIR to a folder with more room", scratch_folder(),
       cause);
}

int open_nameless_file() {
  std::string name = scratch_folder() + "/crtr-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) fail_to_keep(std::strerror(errno));
  unlink(name.c_str());
  lseek(descriptor, kHeadroom, SEEK_SET);
  return descriptor;
}

}  // namespace

Spool::~Spool() {
  if (descriptor_ >= 0) close(descriptor_);
}

void Spool::check_room(double bytes) {
  if (bytes <= kInMemory) return;
  std::error_code unknown;
  const auto room =
      static_cast<double>(std::filesystem::space(scratch_folder(), unknown).available);
  if (!unknown && bytes > room)
    fail_to_keep(fmt::format("it needs {:.1f} GB, and {:.1f} are free", bytes / 1e9, room / 1e9));
}

void Spool::append(std::string_view bytes) {
  const std::size_t most = descriptor_ < 0 ? most_in_memory_ : limits::kMegabyte;
  if (tail_.size() + bytes.size() <= most) {
    tail_ += bytes;
    return;
  }
  if (descriptor_ < 0) descriptor_ = open_nameless_file();
  for (const std::string_view part : {std::string_view(tail_), bytes}) {
    if (const int problem = write_all(descriptor_, part)) fail_to_keep(std::strerror(problem));
    on_disk_ += part.size();
  }
  std::string().swap(tail_);
}

void Spool::read(std::size_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty() && offset < on_disk_) {
    const ssize_t count =
        pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(kHeadroom + offset));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail("cannot read the data back from {}", scratch_folder());
    offset += count;
    bytes = bytes.subspan(count);
  }
  if (!bytes.empty()) std::memcpy(bytes.data(), &tail_[offset - on_disk_], bytes.size());
}

Spool::Whole Spool::behind(std::string_view header) {
  if (descriptor_ < 0) return {tail_.insert(0, header)};
  const std::size_t start = kHeadroom - header.size();
  if (const int problem = write_all(descriptor_, tail_)) fail_to_keep(std::strerror(problem));
  lseek(descriptor_, static_cast<off_t>(start), SEEK_SET);
  if (const int problem = write_all(descriptor_, header)) fail_to_keep(std::strerror(problem));
  return {.file = fdopen(std::exchange(descriptor_, -1), "rb"), .start = start};
}

}  // namespace crtr

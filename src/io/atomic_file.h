#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace crtr {

/// Readers see the old content or the new, whenever the process or the machine stops. The new has
/// no name until it is whole, so a kill leaves nothing behind, and two writers never mix.
class AtomicFile {
 public:
  enum class Order : std::uint8_t { forwards, any };

  /// A stream is not replaced. It gets what is written `forwards` at once, and the rest at the end.
  explicit AtomicFile(std::filesystem::path path, Order order = Order::forwards);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  /// Without `commit`, leaves the old content.
  ~AtomicFile();

  void write(std::string_view bytes) const;
  /// Needs `Order::any`.
  void seek(std::uint64_t offset) const;
  void commit() const;

 private:
  std::filesystem::path path_;
  int stream_ = -1;
  int draft_ = -1;
};

/// A pipe, a device, or the file that standard output or error goes to, as /dev/stdout may be.
bool is_stream(const std::filesystem::path& path);
/// The file to rename onto. Renaming onto a link would replace that, and leave its file as it was.
std::filesystem::path past_links(std::filesystem::path path);
void write_atomically(const std::filesystem::path& path, std::string_view bytes);
/// Returns 0, or the errno.
int write_all(int descriptor, std::string_view bytes);
void append_to_file(const std::filesystem::path& path, std::string_view bytes);
void make_folder(const std::filesystem::path& path);

}  // namespace crtr

#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace crtr {

/// Readers see the old content or the new, whenever the process or the machine stops.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  /// Without `commit`, leaves the old content.
  ~AtomicFile();

  void write(std::string_view bytes) const;
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path target_;   ///< What `path_` is, or links to.
  std::filesystem::path partial_;  ///< Empty for a pipe or a device, which must not be replaced.
  int descriptor_;
};

/// The file to rename onto. Renaming onto a link would replace that, and leave its file as it was.
std::filesystem::path past_links(std::filesystem::path path);
void write_atomically(const std::filesystem::path& path, std::string_view bytes);
/// Returns 0, or the errno.
int write_all(int descriptor, std::string_view bytes);
void append_to_file(const std::filesystem::path& path, std::string_view bytes);
void make_folder(const std::filesystem::path& path);

/// Exclusive use of a folder. The lock dies with its process.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

/// CRC-32C. Pass the previous result to continue it.
std::uint32_t crc32c(std::string_view bytes, std::uint32_t previous = 0);

static_assert(std::endian::native == std::endian::little, "the file formats are little-endian");

template <class Item>
std::string_view bytes_of(std::span<const Item> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

template <class Number>
void append_number(std::string& bytes, Number value) {
  bytes += bytes_of<Number>({&value, 1});
}

template <class Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  Number value{};
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

}  // namespace crtr

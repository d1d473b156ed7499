#pragma once

#include <filesystem>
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

}  // namespace crtr

#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace crtr {

/// A file, or standard input for "-", read from start to end. Errors name it.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::string& name() const { return name_; }
  /// 0 for a pipe.
  std::size_t size() const;
  /// Throws Error if the file, or what has been read of a pipe, is larger than `most` bytes.
  void check_size(std::size_t most) const;
  /// Fills `bytes`, unless the file ends first. Returns how many it read.
  std::size_t read(std::span<char> bytes);
  /// Appends the rest, to a file's total of `most` bytes.
  void read_rest(std::string& bytes, std::size_t most);

 private:
  std::string name_;
  int descriptor_;
  std::size_t position_ = 0;
};

std::string read_bytes(const std::filesystem::path& path, std::size_t most);

}  // namespace crtr

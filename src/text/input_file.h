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
  /// Fills `bytes`, unless the file ends first. Returns how many it read. If it may stop short, it
  /// does not wait for more once it has a line end.
  std::size_t read(std::span<char> bytes, bool may_stop_short = false);
  bool ended() const { return ended_; }
  /// Whether bytes, or the end, come within that time.
  bool has_input_within(int milliseconds) const;
  /// Appends the rest, to a file's total of `most` bytes.
  void read_rest(std::string& bytes, std::size_t most);

 private:
  /// Waits for at least one byte, or the end.
  std::size_t read_some(std::span<char> bytes);

  std::string name_;
  int descriptor_;
  std::size_t position_ = 0;
  bool ended_ = false;  ///< A terminal would wait again after its end.
};

std::string read_bytes(const std::filesystem::path& path, std::size_t most);

}  // namespace crtr

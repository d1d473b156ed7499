#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace crtr {

/// Decoded lines of text, and where they came from.
struct Text {
  std::string source;
  std::vector<std::string> lines;

  /// Takes UTF-8, UTF-16 or Latin-1 with any line ends.
  static Text decode(std::string source, std::string_view bytes);
  /// Reads a file, or standard input for "-".
  static Text read(const std::filesystem::path& path);

  /// "source:line: cause", for a line counted from 0.
  std::string at(std::size_t line, std::string_view cause) const;
};

/// The same a line at a time, for text of any length.
class Lines {
 public:
  /// `text` must outlive the lines.
  explicit Lines(const Text& text);
  /// Reads a file, or standard input for "-". A line of over `longest` bytes is an Error; 0 stands
  /// for the limit on instances.
  explicit Lines(const std::filesystem::path& path, std::size_t longest = 0);

  const std::string& source() const { return source_; }
  /// How many have been taken, which is the number of the next one, counted from 0.
  std::size_t taken() const { return taken_; }
  std::string at(std::size_t line, std::string_view cause) const;

  /// Null past the end. A line stays where it is until it is taken.
  const std::string* peek(std::size_t ahead = 0);
  std::optional<std::string> take();

  /// Whether the writer of a pipe has stopped short of that line, perhaps to wait for an answer.
  /// A reader then hands over what is whole, and does not look further. A file never pauses.
  bool pauses(std::size_t ahead = 0);
  /// `action` runs whenever `peek` or `take` is about to wait for such a writer.
  void on_wait(std::function<void()> action) { on_wait_ = std::move(action); }

 private:
  std::string source_;
  std::function<std::optional<std::string>()> next_;
  /// For a pipe: whether the next line, or the end, comes within so many milliseconds.
  std::function<bool(int)> comes_within_;
  std::function<void()> on_wait_;
  std::deque<std::string> ahead_;
  std::size_t taken_ = 0;
};

}  // namespace crtr

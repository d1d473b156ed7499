#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

// Names come from users' files, so every control character but a line end or a tab is spelled out.
namespace crtr::cli {

/// A line of results, on standard output.
void say(std::string_view line);
void say_json(const nlohmann::ordered_json& object);
/// From then on `say` writes to standard error, since standard output carries a file.
void leave_standard_output_to_a_file();
/// A line of progress, on standard error. It is dropped if nobody is there to read it.
void note(std::string_view line);
/// Under a launcher, a note may have been held back. Call this before the command ends.
void flush_notes() noexcept;
/// An error, on standard error.
void complain(std::string_view message) noexcept;

/// Marked for `say` to show in green or red, if it writes to a terminal and NO_COLOR is not set.
std::string coloured(std::string_view text, bool good);

/// Whether standard error is a terminal.
bool shows_bars();
/// Cut to the screen's width, since a line that wraps cannot be drawn over.
void draw_bar(double share, std::string_view caption);

/// Counts instances or episodes on standard error, if that is a terminal. Other output makes room
/// for itself.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `total` is those read so far.
  void show(std::size_t done, std::size_t total, std::string_view what = "instances") const;
};

}  // namespace crtr::cli

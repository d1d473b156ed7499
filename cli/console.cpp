#include "console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/fail.h"
#include "core/stopwatch.h"
#include "io/files.h"
#include "signals.h"

namespace crtr::cli {
namespace {

constexpr double kLongestSilence = 45;

bool is_screen(int stream) {
  const char* kind = std::getenv("TERM");
  return isatty(stream) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool bar_is_shown = false;

void erase_bar() noexcept {
  if (std::exchange(bar_is_shown, false)) std::fputs("\r\x1b[K", stderr);
}

/// Cut to the screen's width, since a line that wraps cannot be drawn over.
void draw_bar(double share, std::string_view caption) {
  constexpr int kCells = 16;
  winsize screen{};
  const std::size_t columns =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &screen) == 0 && screen.ws_col > 0 ? screen.ws_col : 80;
  const std::string line = fmt::format(
      "[{:<{}}] {}", std::string(std::lround(kCells * std::clamp(share, 0.0, 1.0)), '#'), kCells,
      caption);
  fmt::print(stderr, "\r{}\x1b[K", line.substr(0, columns - 1));
  bar_is_shown = true;
}

std::string clock_time(double seconds) {
  const auto whole = static_cast<std::int64_t>(std::clamp(seconds, 0.0, 1e9));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string describe(const Progress& progress) {
  std::string line =
      fmt::format("{:>5} left  step {:<6}", clock_time(progress.seconds_left), progress.step);
  if (progress.loss) line += fmt::format("  loss {:.3f}", *progress.loss);
  if (progress.accuracy) line += fmt::format("  accuracy {:.2f}", *progress.accuracy);
  if (progress.spearman) line += fmt::format("  Spearman {:.3f}", *progress.spearman);
  if (progress.solve_rate) line += fmt::format("  solved {:.2f}", *progress.solve_rate);
  return line;
}

}  // namespace

void say(std::string_view line) {
  erase_bar();
  if (const int problem = write_all(STDOUT_FILENO, fmt::format("{}\n", line)))
    fail("cannot write to standard output: {}", std::strerror(problem));
}

void say_json(const nlohmann::ordered_json& object) {
  say(object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void note(std::string_view line) {
  erase_bar();
  fmt::println(stderr, "{}", line);
}

void complain(std::string_view message) noexcept {
  erase_bar();
  message = message.substr(0, message.find('\n'));
  std::fprintf(stderr, "crtr: %.*s\n", static_cast<int>(message.size()),
               std::to_address(message.begin()));
}

std::string coloured(std::string_view text, bool good) {
  const char* refused = std::getenv("NO_COLOR");
  if (!is_screen(STDOUT_FILENO) || (refused != nullptr && *refused != '\0'))
    return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", good ? 32 : 31, text);
}

ProgressBar::~ProgressBar() { erase_bar(); }

void ProgressBar::show(std::size_t done, std::size_t total) const {
  if (!is_screen(STDERR_FILENO) || done == total) return;
  draw_bar(static_cast<double>(done) / static_cast<double>(total),
           fmt::format("{} of {} instances", done, total));
}

Outcome watch_training(RunOptions options, const std::function<Outcome(const RunOptions&)>& train) {
  const SignalCatcher catcher;
  const bool terminal = is_screen(STDERR_FILENO);
  Stopwatch silence;
  options.should_stop = [] { return caught_signal() != 0; };
  options.on_progress = [&](const Progress& progress) {
    if (terminal && !progress.validated) {
      draw_bar(progress.seconds / (progress.seconds + progress.seconds_left), describe(progress));
    } else if (progress.validated || silence.seconds() > kLongestSilence) {
      note(describe(progress));
      silence = {};
    }
  };
  Outcome outcome = train(options);
  if (!outcome.interrupted && caught_signal() == 0) return outcome;
  if (options.peers->leads())
    note(fmt::format("Stopped at step {}. The checkpoint in {} lets the run resume.",
                     outcome.model.steps, options.folder.string()));
  throw Interrupted{};
}

}  // namespace crtr::cli

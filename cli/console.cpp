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
#include "io/atomic_file.h"

namespace crtr::cli {
namespace {

bool is_screen(int stream) {
  const char* kind = std::getenv("TERM");
  return isatty(stream) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool bar_is_shown = false;

void erase_bar() noexcept {
  if (std::exchange(bar_is_shown, false)) std::fputs("\r\x1b[K", stderr);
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

bool shows_bars() { return is_screen(STDERR_FILENO); }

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

ProgressBar::~ProgressBar() { erase_bar(); }

void ProgressBar::show(std::size_t done, std::size_t total) const {
  if (!shows_bars() || done == total) return;
  draw_bar(static_cast<double>(done) / static_cast<double>(total),
           fmt::format("{} of {} instances", done, total));
}

}  // namespace crtr::cli

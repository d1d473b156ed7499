#include "console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>
#include <thread>
#include <utility>

#include "core/fail.h"
#include "core/stopwatch.h"
#include "io/atomic_file.h"
#include "text/strings.h"

namespace crtr::cli {
namespace {

bool is_screen(int stream) {
  const char* kind = std::getenv("TERM");
  return isatty(stream) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

/// Stands for the start of one of our own colours. No argument holds its first byte, and no decoded
/// text its second.
constexpr std::string_view kOwnEscape{"\0\xff", 2};

/// Spells out the characters that a terminal would obey, as JSON does, so that JSON stays valid.
std::string inert(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t printable =
        std::ranges::find_if(text, [](char c) { return c < ' ' || c > '~'; }) - text.begin();
    shown += text.substr(0, printable);
    text.remove_prefix(printable);
    if (text.empty()) break;
    const std::string_view character =
        text.starts_with(kOwnEscape) ? kOwnEscape : first_character(text);
    const auto code = static_cast<unsigned char>(character.back());
    const bool control =
        (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7f && code < 0xa0);
    if (character == kOwnEscape) {
      shown += '\x1b';
    } else if (control && (character.size() == 1 || character[0] == '\xc2')) {
      shown += fmt::format("\\u{:04x}", code);
    } else {
      shown += character;
    }
    text.remove_prefix(character.size());
  }
  return shown;
}

int results = STDOUT_FILENO;
bool bar_is_shown = false;

/// Work that has lost its terminal must still get to save itself, so a failure here is none.
void to_standard_error(std::string_view bytes) noexcept { write_all(STDERR_FILENO, bytes); }

/// Open MPI 5 holds back a line that it has read in part, and if the other stream speaks just then,
/// gives it that part (openpmix issue 3858). So under a launcher the streams keep apart in time.
class Relay {
 public:
  void before_result() {
    if (is_used_ && since_note_) wait_until(*std::exchange(since_note_, std::nullopt));
  }
  void after_result() { since_result_.emplace(); }

  void note(std::string_view bytes) {
    held_ += bytes;
    if (!is_used_ || !since_result_ || since_result_->seconds() >= kGapSeconds) flush();
  }

  void flush() noexcept {
    if (held_.empty()) return;
    if (is_used_ && since_result_) wait_until(*since_result_);
    to_standard_error(held_);
    held_.clear();
    since_note_.emplace();
  }

 private:
  static constexpr double kGapSeconds = 0.25;

  static void wait_until(const Stopwatch& since) {
    std::this_thread::sleep_for(std::chrono::duration<double>(kGapSeconds - since.seconds()));
  }

  bool is_used_ = std::getenv("PMIX_RANK") != nullptr;
  std::optional<Stopwatch> since_result_, since_note_;
  std::string held_;
} relay;

void erase_bar() noexcept {
  if (std::exchange(bar_is_shown, false)) to_standard_error("\r\x1b[K");
}

}  // namespace

void say(std::string_view line) {
  erase_bar();
  relay.before_result();
  if (const int problem = write_all(results, inert(line) + '\n'))
    fail("cannot write to standard output: {}", std::strerror(problem));
  relay.after_result();
}

void leave_standard_output_to_a_file() { results = STDERR_FILENO; }

void say_json(const nlohmann::ordered_json& object) {
  say(object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void note(std::string_view line) {
  erase_bar();
  relay.note(inert(line) + '\n');
}

void flush_notes() noexcept { relay.flush(); }

void complain(std::string_view message) noexcept {
  try {
    note(fmt::format("crtr: {}", message));
  } catch (const std::exception&) {
    to_standard_error("crtr: out of memory\n");
  }
}

std::string coloured(std::string_view text, bool good) {
  const char* refused = std::getenv("NO_COLOR");
  if (!is_screen(results) || (refused != nullptr && *refused != '\0')) return std::string(text);
  return fmt::format("{0}[{1}m{2}{0}[0m", kOwnEscape, good ? 32 : 31, text);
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
  to_standard_error(fmt::format("\r{}\x1b[K", inert(line).substr(0, columns - 1)));
  bar_is_shown = true;
}

ProgressBar::~ProgressBar() { erase_bar(); }

void ProgressBar::show(std::size_t done, std::size_t total, std::string_view what) const {
  if (!shows_bars() || done == total) return;
  draw_bar(static_cast<double>(done) / static_cast<double>(total),
           fmt::format("{} of {} {}", done, total, what));
}

}  // namespace crtr::cli

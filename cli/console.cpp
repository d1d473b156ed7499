#include "console.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/stopwatch.h"

namespace crtr::cli {
namespace {

constexpr double kLongestSilence = 45;

std::atomic<int> caught_signal{0};

class SignalCatcher {
 public:
  SignalCatcher() {
    for (const int number : {SIGINT, SIGTERM})
      std::signal(number, [](int caught) { caught_signal = caught; });
  }
  SignalCatcher(const SignalCatcher&) = delete;
  SignalCatcher& operator=(const SignalCatcher&) = delete;
  ~SignalCatcher() {
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  }
};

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
  fmt::println("{}", line);
  if (std::fflush(stdout) != 0) fail("cannot write to standard output");
}

void say_json(const nlohmann::ordered_json& object) {
  say(object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void note(std::string_view line) { fmt::println(stderr, "{}", line); }

void complain(std::string_view message) noexcept {
  message = message.substr(0, message.find('\n'));
  std::fprintf(stderr, "crtr: %.*s\n", static_cast<int>(message.size()),
               std::to_address(message.begin()));
}

Outcome watch_training(RunOptions options, const std::function<Outcome(const RunOptions&)>& train) {
  const SignalCatcher catcher;
  const bool terminal = isatty(STDERR_FILENO) != 0;
  Stopwatch silence;
  options.should_stop = [] { return caught_signal != 0; };
  options.on_progress = [&](const Progress& progress) {
    if (terminal) {
      fmt::print(stderr, "\x1b[2K{}{}", describe(progress), progress.validated ? '\n' : '\r');
    } else if (progress.validated || silence.seconds() > kLongestSilence) {
      note(describe(progress));
      silence = {};
    }
  };
  Outcome outcome = train(options);
  if (caught_signal == 0) return outcome;
  note(fmt::format("{}Stopped at step {}. The checkpoint in {} lets the run resume.",
                   terminal ? "\n" : "", outcome.model.steps, options.folder.string()));
  throw Interrupted{128 + caught_signal};
}

}  // namespace crtr::cli

#include "training_display.h"

#include <fmt/format.h>

#include <algorithm>

#include "console.h"
#include "core/stopwatch.h"
#include "signals.h"

namespace crtr::cli {
namespace {

constexpr double kLongestSilence = 45;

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

Outcome watch_training(RunOptions options, const std::function<Outcome(const RunOptions&)>& train) {
  const SignalCatcher catcher;
  const bool terminal = shows_bars();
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

#include "training_display.h"

#include <fmt/format.h>

#include <algorithm>

#include "console.h"
#include "core/stopwatch.h"
#include "signals.h"

namespace crtr::cli {
namespace {

constexpr double kLongestSilence = 45;
/// Beside the bar, in a terminal of the usual 80 columns.
constexpr std::size_t kRoomForCaption = 60;

std::string clock_time(double seconds) {
  const auto whole = static_cast<std::int64_t>(std::clamp(seconds, 0.0, 1e9));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// What matters most comes first, and what does not fit in `room` columns is left out.
std::string describe(const Progress& progress, std::size_t room = std::string::npos) {
  std::string line =
      fmt::format("{:>5} left  step {:<6}", clock_time(progress.seconds_left), progress.step);
  const auto add = [&](const std::string& figure) {
    if (line.size() + 2 + figure.size() <= room) line += "  " + figure;
  };
  if (progress.instances > 0)
    add(fmt::format("solved {} of {}", progress.solved, progress.instances));
  if (progress.solve_rate)
    add(fmt::format("{} {:.2f}", progress.instances > 0 ? "validation" : "solved",
                    *progress.solve_rate));
  if (!progress.waiting_for.empty()) add(std::string(progress.waiting_for));
  if (progress.mean_cost) add(fmt::format("cost {:.1f}", *progress.mean_cost));
  if (progress.progress_spearman) add(fmt::format("progress {:.3f}", *progress.progress_spearman));
  if (progress.spearman) add(fmt::format("Spearman {:.3f}", *progress.spearman));
  if (progress.loss) add(fmt::format("loss {:.3f}", *progress.loss));
  if (progress.accuracy) add(fmt::format("accuracy {:.2f}", *progress.accuracy));
  return line;
}

}  // namespace

Outcome watch_training(RunOptions options, const std::function<Outcome(const RunOptions&)>& train) {
  const SignalCatcher catcher;
  const bool terminal = shows_bars();
  std::optional<Stopwatch> silence;
  options.should_stop = [] { return caught_signal() != 0; };
  options.on_progress = [&](const Progress& progress) {
    if (terminal && !progress.validated) {
      const double share =
          progress.step > 0 ? progress.seconds / (progress.seconds + progress.seconds_left) : 0;
      draw_bar(share, describe(progress, kRoomForCaption));
    } else if (progress.validated || !silence || silence->seconds() > kLongestSilence) {
      note(describe(progress));
      silence.emplace();
    }
  };
  Outcome outcome = train(options);
  if (!outcome.warning.empty()) note("warning: " + outcome.warning);
  if (!outcome.interrupted && caught_signal() == 0) return outcome;
  if (options.peers->leads()) {
    note(outcome.model.steps == 0
             ? "Stopped before the first step."
             : fmt::format("Stopped at step {}. The checkpoint in {} lets the run resume.",
                           outcome.model.steps, options.folder.string()));
  }
  throw Interrupted{};
}

}  // namespace crtr::cli

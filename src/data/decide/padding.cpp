#include <map>

#include "core/watch.h"
#include "data/decide/collection.h"
#include "data/decide/inspection.h"
#include "data/decide/tracks.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

/// Steps at one end of an episode that may be padding.
struct Run {
  std::size_t episode;
  std::size_t length = 0;
  double fill = 0;
  bool is_abrupt = false;     ///< The episode does not come to it as it moves elsewhere.
  bool is_too_exact = false;  ///< The step beside it has fractions.
};

/// Those in which every value is the same number.
Run find_run(const Collection& all, std::size_t episode, bool at_end, double usual_step) {
  constexpr std::size_t kStepsCompared = 8;
  constexpr double kUsualSteps = 3;
  const std::size_t steps = all.length(episode);
  std::vector<double> row;
  const auto read = [&](std::size_t inwards) {
    check_stop_at(inwards);
    all.steps.value().read(all.starts[episode] + (at_end ? steps - 1 - inwards : inwards), 1, row);
  };
  read(0);
  Run run{.episode = episode, .fill = row.size() == 1 ? 0 : row[0]};
  while (std::ranges::count(row, run.fill) == std::ssize(row)) {
    if (++run.length == steps) return run;
    read(run.length);
  }
  if (run.length == 0) return run;
  run.is_too_exact =
      std::ranges::any_of(row, [](double value) { return value != std::floor(value); });
  double leap = 0;
  for (const double value : row) leap += std::abs(value - run.fill);
  double moved = 0;
  const std::size_t compared = std::min(kStepsCompared, steps - run.length - 1);
  std::vector<double> outer;
  for (std::size_t step = 1; step <= compared; ++step) {
    outer = row;
    read(run.length + step);
    for (std::size_t i = 0; i < row.size(); ++i) moved += std::abs(row[i] - outer[i]);
  }
  run.is_abrupt =
      leap * static_cast<double>(compared) > kUsualSteps * moved && leap > kUsualSteps * usual_step;
  return run;
}

/// Whether some of the episodes stay exactly as they are for a step, outside these runs.
bool rest_elsewhere(const Collection& all, std::span<const Run> runs, bool at_end) {
  constexpr std::size_t kEpisodesLooked = 20;
  std::vector<double> pair;
  for (const Run& run : runs.first(std::min(runs.size(), kEpisodesLooked))) {
    const std::size_t first = all.starts[run.episode] + (at_end ? 0 : run.length);
    for (std::size_t step = 0; step + run.length + 1 < all.length(run.episode); ++step) {
      check_stop_at(step);
      all.steps.value().read(first + step, 2, pair);
      if (std::equal(pair.begin() + std::ssize(pair) / 2, pair.end(), pair.begin())) return true;
    }
  }
  return false;
}

/// A task may truly end at the origin and rest there, but then it slows down on the way, and the
/// episodes have no reason to be equally long. It may also start by resting there, if it rests
/// elsewhere too.
std::vector<Run> find_padding(const Collection& all, bool at_end) {
  const Inspection seen(all.steps.value(), all.starts);
  double usual_step = 0;
  for (std::size_t column = 0; column < all.steps.value().width(); ++column)
    usual_step += seen.calm_change(column);
  std::map<double, std::vector<Run>> by_fill;
  bool is_block = all.episodes.size() > 1;
  for (std::size_t episode = 0; episode < all.episodes.size(); ++episode) {
    check_stop_at(episode);
    is_block = is_block && all.length(episode) == all.length(0);
    if (const Run run = find_run(all, episode, at_end, usual_step); run.length > 0)
      by_fill[run.fill].push_back(run);
  }
  if (by_fill.empty() || (!at_end && !is_block)) return {};
  const auto& [fill, runs] =
      *std::ranges::max_element(by_fill, {}, [](const auto& each) { return each.second.size(); });
  const auto [shortest, longest] = std::ranges::minmax(runs, {}, &Run::length);
  const auto is_empty = [&](const Run& run) { return run.length == all.length(run.episode); };
  const auto empty = std::ranges::count_if(runs, is_empty);
  const auto partly = std::ssize(runs) - empty;
  const bool is_abrupt = 2 * std::ranges::count(runs, true, &Run::is_abrupt) > partly;
  const bool is_too_exact =
      is_block && fill == 0 && (at_end || !rest_elsewhere(all, runs, at_end)) &&
      all.steps.value().width() > 1 &&
      2 * std::ranges::count(runs, true, &Run::is_too_exact) > partly &&
      (runs.size() < all.episodes.size() || (at_end && shortest.length < longest.length));
  const bool was_never_filled = partly == 0 && fill == 0 && all.steps.value().width() > 1;
  if (longest.length < 2 || empty == std::ssize(all.episodes)) return {};
  return is_abrupt || is_too_exact || was_never_filled ? runs : std::vector<Run>();
}

/// How often an episode repeats its last step exactly, if it trembles up to there. A real sensor
/// would go on trembling, and a computed path would not tremble before.
std::size_t repeats_at_end(const Collection& all, std::size_t episode) {
  constexpr std::size_t kStepsCompared = 8;
  const StepStore& store = all.steps.value();
  const std::size_t last = all.starts[episode + 1] - 1;
  std::vector<double> end;
  std::vector<double> rows;
  store.read(last, 1, end);
  std::size_t repeats = 0;
  for (; repeats + kStepsCompared < all.length(episode); ++repeats) {
    check_stop_at(repeats);
    store.read(last - repeats - 1, 1, rows);
    if (rows != end) break;
  }
  if (repeats == 0 ||
      std::ranges::all_of(end, [](double value) { return value == std::floor(value); }))
    return 0;
  store.read(last - repeats + 1 - kStepsCompared, kStepsCompared, rows);
  const std::size_t width = end.size();
  std::size_t turns = 0;
  for (std::size_t i = 2 * width; i < rows.size(); ++i)
    turns += (rows[i] - rows[i - width]) * (rows[i - width] - rows[i - 2 * width]) < 0 ? 1 : 0;
  return turns > 1 ? repeats : 0;
}

/// Equally long episodes may have been filled up with their last steps.
std::vector<Run> find_repeated_ends(const Collection& all) {
  std::vector<Run> runs;
  for (std::size_t episode = 0; episode < all.episodes.size(); ++episode) {
    if (all.length(episode) != all.length(0)) return {};
    check_stop_at(episode);
    if (const std::size_t repeats = repeats_at_end(all, episode); repeats > 0)
      runs.push_back({episode, repeats});
  }
  if (runs.size() < 2 || 2 * runs.size() <= all.episodes.size()) return {};
  const auto [shortest, longest] = std::ranges::minmax(runs, {}, &Run::length);
  return shortest.length < longest.length && !rest_elsewhere(all, runs, true) ? runs
                                                                              : std::vector<Run>();
}

void drop(Collection& all, const std::vector<Run>& runs, bool at_end, Notes& notes) {
  std::vector<Collection::Piece> pieces;
  pieces.reserve(all.episodes.size());
  for (std::size_t episode = 0; episode < all.episodes.size(); ++episode)
    pieces.push_back(all.whole(episode));
  for (const Run& run : runs)
    pieces[run.episode].steps = whole_track(all.starts[run.episode] + (at_end ? 0 : run.length),
                                            all.length(run.episode) - run.length);
  const std::size_t empty = std::erase_if(
      pieces, [](const Collection::Piece& piece) { return piece.steps.stretches.empty(); });
  if (empty > 0)
    notes.warn(fmt::format("left out {} with nothing but padding", counted(empty, "episode")));
  all.rearrange(pieces);
}

}  // namespace

void drop_padding(Collection& all, Notes& notes) {
  for (const bool at_end : {true, false}) {
    const std::vector<Run> runs = find_padding(all, at_end);
    if (runs.empty()) continue;
    notes.episodes(fmt::format("less the padding of {} at the {} of {}", runs[0].fill,
                               at_end ? "end" : "start", counted(runs.size(), "episode")));
    return drop(all, runs, at_end, notes);
  }
  const std::vector<Run> runs = find_repeated_ends(all);
  if (runs.empty()) return;
  notes.episodes("less the copies of the last step that pad " + counted(runs.size(), "episode"));
  drop(all, runs, true, notes);
}

}  // namespace crtr::data

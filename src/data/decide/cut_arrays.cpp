#include <fmt/ranges.h>

#include "crtr/choice.h"
#include "data/decide/axes.h"
#include "data/decide/tracks.h"

namespace crtr::data {
namespace {

constexpr auto kAxesNames = name_list("episodes,steps", "steps,envs", "steps", kValuesBeforeSteps);
constexpr double kClearly = 1.5;  ///< A ratio of roughness.

bool could_be_lengths(const Member& array, std::size_t steps) {
  const std::vector<double> lengths = array.load();
  const auto fits = [&](double length) {
    return length >= 0 && length <= static_cast<double>(steps) && length == std::floor(length);
  };
  return !lengths.empty() && std::ranges::all_of(lengths, fits) &&
         2 * std::ranges::max(lengths) > static_cast<double>(steps);
}

[[noreturn]] void refuse_axes(const Member& example, Axes one, Axes other) {
  fail("cannot tell what the axes of {} count, as its shape is {}; say --axes {} or --axes {}",
       example.name, example.shape, kAxesNames.at(static_cast<std::size_t>(one)),
       kAxesNames.at(static_cast<std::size_t>(other)));
}

/// Poses and calibrations are matrices of three or four rows, and no episode is so short.
bool has_small_matrices(const Members& arrays) {
  constexpr std::size_t kMostRows = 4;
  return std::ranges::all_of(arrays, [](const Member* array) {
    return array->shape.size() == 3 && array->shape[1] >= 3 && array->shape[2] >= 3 &&
           std::max(array->shape[1], array->shape[2]) <= kMostRows &&
           array->shape[0] > 2 * kMostRows;
  });
}

Axes find_axes(const Part& part, const Members& arrays, const Member& example,
               const Companions& beside) {
  const AxisTrends trends(example);
  const double ratio = trends.roughness_ratio();
  const bool may_be_steps =
      part.role == Part::Role::one_of_many || !beside.along_first.empty() || beside.has_table;
  if (may_be_steps && beside.ends.empty() && trends.is_fixed_along_first()) return Axes::steps;
  if (const auto marked = axes_by_marks(part, example, beside, trends)) return *marked;
  if (part.role == Part::Role::one_of_many &&
      (has_small_matrices(arrays) || (ratio > kClearly && names_an_episode(last_name(part.id)))))
    return Axes::steps;
  if (ratio > kClearly && part.role == Part::Role::one_of_many)
    refuse_axes(example, Axes::episodes_steps, Axes::steps);
  if (trends.runs_along_first())
    fail(
        "time seems to run along the first axis of {}, whose shape is {}; say --axes steps,envs if "
        "the second counts environments, --axes steps if it is part of one state, or --axes "
        "episodes,steps",
        example.name, example.shape);
  if (example.shape.size() == 3 && trends.runs_along_last())
    refuse_axes(example, Axes::episodes_steps, Axes::episodes_values);
  return Axes::episodes_steps;
}

/// Where no row ends twice, what follows an end is padding. Otherwise each row is an environment
/// that starts anew.
Cut cut_rows_of_steps(const Part& part, const Member& example, const Companions& beside,
                      Notes& notes) {
  Cut cut = cut_padded(example, beside.lengths);
  if (beside.lengths != nullptr ||
      (beside.mask == nullptr && beside.ends.empty() && beside.starts.empty())) {
    notes.episodes("along the first axis" + (beside.lengths != nullptr
                                                 ? ", as long as " + beside.lengths->name + " says"
                                                 : ""));
    return cut;
  }
  const std::size_t steps = example.shape[1];
  const bool masked = beside.mask != nullptr && beside.ends.empty();
  const std::vector<bool> ends =
      flagged(part, masked ? Members{beside.mask} : beside.ends, cut.rows);
  const std::vector<bool> starts = flagged(part, beside.starts, cut.rows);
  std::vector<Track> padded;
  bool restarts = !starts.empty();
  for (std::size_t first = 0; first < cut.rows && !ends.empty(); first += steps) {
    const auto row = ends.begin() + static_cast<std::ptrdiff_t>(first);
    const auto last = row + static_cast<std::ptrdiff_t>(steps);
    const auto end = std::find(row, last, !masked);
    restarts = restarts || std::find(std::find(end, last, masked), last, !masked) != last;
    padded.push_back(whole_track(first, (end - row) + (masked || end == last ? 0 : 1)));
  }
  if (restarts && masked)
    fail("{} has gaps, so it does not mark padding; say --episode-column none to take whole rows",
         beside.mask->name);
  cut.is_flagged = restarts;
  const std::vector<Track> rows =
      std::exchange(cut.episodes, restarts ? std::vector<Track>() : padded);
  for (std::size_t row = 0; restarts && row < rows.size(); ++row)
    split_track(rows[row], ends, starts, cut.episodes);
  const std::string marks =
      masked ? beside.mask->name
             : names_of(beside.ends.empty() ? beside.starts : beside.ends, " or ");
  notes.episodes(
      fmt::format(fmt::runtime(restarts ? "several to a row of the first axis, cut by {}"
                                        : "along the first axis, less the padding that {} marks"),
                  marks));
  return cut;
}

Cut cut_environments(const Part& part, const Member& example, const Companions& beside,
                     Notes& notes) {
  const std::size_t environments = example.shape[1];
  Cut cut{.leading = 2, .rows = example.shape[0] * environments, .is_flagged = true};
  const std::vector<bool> ends = flagged(part, beside.ends, cut.rows);
  const std::vector<bool> starts = flagged(part, beside.starts, cut.rows);
  for (std::size_t environment = 0; environment < environments; ++environment) {
    Track track;
    for (std::size_t row = environment; row < cut.rows; row += environments) track.add(row);
    split_track(track, ends, starts, cut.episodes);
  }
  const std::string marks = names_of(beside.ends.empty() ? beside.starts : beside.ends, " or ");
  notes.episodes("steps along the first axis and environments along the second" +
                 (marks.empty() ? "" : ", cut by " + marks));
  return cut;
}

}  // namespace

Companions companions_of(const Part& part, const Member& example, const Choices& choices) {
  const auto first = static_cast<double>(example.shape[0]);
  Companions found;
  for (const Member& member : part.members) {
    const bool named = std::ranges::count(choices.episode_columns, member.name) > 0;
    if (&member == &example || !member.is_numeric() || member.shape.empty() ||
        (!named && !choices.episode_columns.empty()))
      continue;
    const Meaning said = meaning_of(member.name);
    const bool flags = said == Meaning::end_flag || said == Meaning::start_flag;
    const bool for_each_first = member.shape[0] == example.shape[0] && member.count() == first;
    if (member.shape.size() > 1 && member.shape[0] == example.shape[0] &&
        member.shape[1] == example.shape[1] && member.count(2) == 1 && !for_each_first) {
      if (std::ranges::count(name_list("mask", "masks", "valid", "valids"), member.name) > 0)
        found.mask = &member;
      else if (flags || named)
        (said == Meaning::start_flag ? found.starts : found.ends).push_back(&member);
    } else if (for_each_first && (flags || said == Meaning::episode)) {
      found.along_first.push_back(&member);
    } else if (for_each_first && (named || names_episode_lengths(member.name))) {
      found.lengths = &member;
    } else if (flags || named || names_episode_lengths(member.name)) {
      found.has_table = true;
      if (member.name.ends_with("lens")) found.lengths = &member;
    } else if (for_each_first && member.name == "arr_1") {
      fail(
          "cannot tell what arr_1 is; if it holds the episodes' lengths, say --episode-column "
          "arr_1");
    } else if (for_each_first && member.name.ends_with("lengths")) {
      found.perhaps_lengths = &member;
    }
  }
  return found;
}

std::optional<Axes> stated_axes(const Part& part, const Choices& choices,
                                const Companions& beside) {
  if (!choices.axes.empty())
    return static_cast<Axes>(find_choice("--axes", choices.axes, kAxesNames));
  if (part.role == Part::Role::one_episode) return Axes::steps;
  if (beside.lengths != nullptr || beside.mask != nullptr) return Axes::episodes_steps;
  if (part.find("layout") != nullptr && !beside.along_first.empty()) return Axes::steps;
  return std::nullopt;
}

std::optional<Axes> axes_by_marks(const Part& part, const Member& example, const Companions& beside,
                                  const AxisTrends& trends) {
  const double ratio = trends.roughness_ratio();
  if (!beside.ends.empty() || !beside.starts.empty()) {
    if (ratio > kClearly) return Axes::steps_envs;
    if (ratio < 1 / kClearly) return Axes::episodes_steps;
    const std::vector<bool> ends = flagged(part, beside.ends, example.shape[0] * example.shape[1]);
    std::set<std::size_t> rows_that_end;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (ends[i]) rows_that_end.insert(i / example.shape[1]);
    }
    if (rows_that_end.size() == example.shape[0]) return Axes::episodes_steps;
    refuse_axes(example, Axes::episodes_steps, Axes::steps_envs);
  }
  if (!beside.along_first.empty()) {
    // As steps, these would each be an episode.
    const std::vector<double> marks = beside.along_first[0]->load();
    const bool all_apart =
        meaning_of(beside.along_first[0]->name) == Meaning::episode
            ? std::ranges::adjacent_find(marks) == marks.end()
            : std::ranges::count(flagged(part, beside.along_first, marks.size()), false) == 0;
    if (all_apart || ratio < 1 / kClearly) return Axes::episodes_steps;
    if (ratio > kClearly) return Axes::steps;
    refuse_axes(example, Axes::episodes_steps, Axes::steps);
  }
  if (ratio > kClearly && beside.has_table) return Axes::steps;
  return std::nullopt;
}

Cut cut_along(Axes axes, const Part& part, const Member& example, const Companions& beside,
              const Choices& choices, Notes& notes) {
  if (axes == Axes::steps) return cut_rows(part, example.shape[0], choices, notes);
  return axes == Axes::steps_envs ? cut_environments(part, example, beside, notes)
                                  : cut_rows_of_steps(part, example, beside, notes);
}

Cut cut_arrays(const Part& part, const Members& arrays, const Member& example,
               const Choices& choices, Notes& notes) {
  const bool has_more_axes = example.shape.size() >= (choices.axes.empty() ? 3 : 2);
  if (!has_more_axes) return cut_rows(part, example.shape[0], choices, notes);
  for (const std::string& name : choices.episode_columns) {
    if (name != kNone) part.at(name);
  }
  const Companions beside = companions_of(part, example, choices);
  if (beside.perhaps_lengths != nullptr && beside.lengths == nullptr &&
      could_be_lengths(*beside.perhaps_lengths, example.shape[1]))
    fail(
        "cannot tell what {0} is; say --episode-column {0} if it holds the episodes' lengths, and "
        "--episode-column none if not",
        beside.perhaps_lengths->name);
  const std::optional<Axes> stated = stated_axes(part, choices, beside);
  return cut_along(stated ? *stated : find_axes(part, arrays, example, beside), part, example,
                   beside, choices, notes);
}

}  // namespace crtr::data

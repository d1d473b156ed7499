#include "progress/tables.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "core/fail.h"
#include "progress/idleness.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::progress {
namespace {

using Wholes = std::vector<std::int64_t>;
using Reals = std::vector<float>;
using Texts = std::vector<std::string>;

/// Only if it would be written the same way again, unlike 007.
std::optional<std::int64_t> as_number(const std::string& id) {
  const auto number = parse_number<std::int64_t>(id);
  return number && std::to_string(*number) == id ? number : std::nullopt;
}

/// LeRobot looks a frame's progress up by its index alone.
void check_indices(const Dataset& data) {
  const Provenance& known = *data.provenance();
  std::vector<std::pair<std::int64_t, std::size_t>> indices;
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    const std::vector<Provenance::Frame> frames = known.frames(data.number(episode));
    if (frames.size() != data.length(episode)) {
      fail("--lerobot needs a step for each frame, and episode {} is read as {} for {}",
           shown_name(data.id(episode)), counted(data.length(episode), "step"),
           counted(frames.size(), "frame"));
    }
    for (const Provenance::Frame& frame : frames) indices.emplace_back(frame.index, episode);
  }
  std::ranges::sort(indices);
  const auto twice = std::ranges::adjacent_find(indices, {}, [](auto each) { return each.first; });
  if (twice == indices.end()) return;
  const auto file_of = [&](std::size_t episode) {
    return shown_name(known.files[known.episodes[data.number(episode)].file]);
  };
  fail(
      "--lerobot takes one data set at a time, since LeRobot finds a frame by its index, and {} "
      "and {} both have index {}",
      file_of(twice[0].second), file_of(twice[1].second), twice->first);
}

}  // namespace

Tables::Tables(const Dataset& data, const std::filesystem::path& steps,
               const std::filesystem::path& episodes, bool for_lerobot)
    : data_(data), for_lerobot_(for_lerobot) {
  if (for_lerobot) check_indices(data);
  if (!steps.empty()) steps_ = data::write_table(steps);
  if (!episodes.empty()) episodes_ = data::write_table(episodes);
  for (std::size_t episode = 0; episode < data.count(); ++episode)
    ids_are_numbers_ = ids_are_numbers_ && as_number(data.id(episode));
}

data::Column Tables::ids(std::size_t episode, std::size_t count) const {
  if (!ids_are_numbers_) return {"episode", Texts(count, data_.id(episode))};
  return {"episode", Wholes(count, as_number(data_.id(episode)).value_or(0))};
}

void Tables::add_steps(std::size_t episode, const EpisodeProgress& judged) {
  Wholes steps(judged.progress.size());
  std::iota(steps.begin(), steps.end(), 0);
  std::vector<data::Column> columns{
      ids(episode, steps.size()),        {"step", steps},           {"progress", judged.progress},
      {"steps_left", judged.steps_left}, {"unlike", judged.unlike}, {"idle", judged.idle}};
  if (for_lerobot_) {
    Wholes indices;
    Wholes frames;
    for (const auto [index, frame_index] : data_.provenance()->frames(data_.number(episode))) {
      indices.push_back(index);
      frames.push_back(frame_index);
    }
    const auto number = static_cast<std::int64_t>(data_.number(episode));
    const Wholes numbers(steps.size(),
                         ids_are_numbers_ ? as_number(data_.id(episode)).value_or(0) : number);
    columns.insert(columns.end(), {{"index", indices},
                                   {"episode_index", numbers},
                                   {"frame_index", frames},
                                   {"progress_sparse", judged.progress}});
  }
  steps_->add(columns);
}

void Tables::add(std::size_t episode, const EpisodeProgress& judged) {
  if (steps_) add_steps(episode, judged);
  if (!episodes_) return;
  // A spreadsheet would take 10-25 for a date.
  Texts spans;
  for (const auto& [first, last] : judged.idle_spans)
    spans.push_back(fmt::format("{}..{}", first, last));
  const Provenance& known = *data_.provenance();
  episodes_->add(
      {ids(episode, 1),
       {"success", Reals{judged.success}},
       {"quality", Reals{judged.quality}},
       {"steps", Wholes{std::ssize(judged.progress)}},
       {"last_progress", Reals{judged.progress.back()}},
       {"idle_steps", Wholes{static_cast<std::int64_t>(steps_in(judged.idle_spans))}},
       {"idle_spans", Texts{fmt::to_string(fmt::join(spans, " "))}},
       {"doubts", Texts{doubts_of(judged)}},
       {"file", Texts{known.files[known.episodes[data_.number(episode)].file]}},
       {"moment", Wholes{judged.moment ? static_cast<std::int64_t>(*judged.moment) : -1}},
       {"feature", Texts{judged.feature}}});
}

void Tables::commit() {
  if (steps_) steps_->commit();
  if (episodes_) episodes_->commit();
}

std::string list_of_ids(const std::vector<std::string>& ids) {
  const bool are_numbers =
      std::ranges::all_of(ids, [](const std::string& id) { return as_number(id).has_value(); });
  if (are_numbers) return fmt::format("[{}]", fmt::join(ids, ","));
  return nlohmann::json(ids).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string doubts_of(const EpisodeProgress& judged) {
  return fmt::to_string(fmt::join(judged.doubts, "; "));
}

}  // namespace crtr::progress

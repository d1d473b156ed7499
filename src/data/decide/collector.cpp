#include "data/decide/collector.h"

#include <cfloat>

#include "core/watch.h"
#include "data/decide/fitness.h"
#include "data/decide/labels.h"
#include "data/decide/matching.h"
#include "data/decide/rows.h"
#include "data/decide/times.h"
#include "data/decide/tracks.h"
#include "data/decide/views.h"
#include "io/bytes.h"
#include "text/user_names.h"

namespace crtr::data {
namespace {

/// Rows, columns and categories, which mark the observations as a puzzle's cells.
Layout read_layout(const Member& array, std::size_t width) {
  const std::vector<double> sizes = array.count() == 3 ? array.load() : std::vector<double>(3);
  const auto fits = [](double size) {
    return size >= 1 && size <= 65536 && size == std::floor(size);
  };
  if (!std::ranges::all_of(sizes, fits) || sizes[0] * sizes[1] != static_cast<double>(width))
    fail("layout must be the rows, columns and categories of an observation");
  return {static_cast<int>(sizes[0]), static_cast<int>(sizes[1]), static_cast<int>(sizes[2])};
}

/// An earlier choice holds where the part has what it names.
Choices choices_for(const Part& part, const ReadOptions& options) {
  Choices choices = options.choices;
  if (!options.earlier) return choices;
  const Reading& earlier = *options.earlier;
  const auto has = [&](const std::string& name) {
    return name == kNone || part.find(name) != nullptr;
  };
  // Sources that are put side by side give a column their names.
  const auto has_array = [&](const std::string& name) {
    return has(name) || (part.is_table && has(name.substr(0, name.find('/'))));
  };
  if (!std::ranges::all_of(earlier.arrays, has_array)) return choices;
  if (choices.episode_columns.empty() && std::ranges::all_of(earlier.episode_columns, has))
    choices.episode_columns = earlier.episode_columns;
  if (choices.time_column.empty() && has(earlier.time_column))
    choices.time_column = earlier.time_column;
  if (choices.axes.empty()) choices.axes = earlier.axes;
  return choices;
}

std::size_t width_of(const Member& member, const Cut& cut) {
  return static_cast<std::size_t>(member.count(cut.leading));
}

}  // namespace

Collector::Collector(const ReadOptions& options, Notes& notes)
    : options_(options), notes_(notes), ignored_(options.choices.ignore) {
  if (options.earlier)
    precedent_ = {options.earlier->arrays, options.earlier_named, "the model reads",
                  options.earlier->value_names};
}

void Collector::take(const Part& part) {
  check_stop();
  if (holds_no_steps(part, options_.choices, precedent_))
    return notes_.warn(
        fmt::format("left out {}, which holds no steps",
                    shown_name(part.group.empty() ? part.file : part.group + " of " + part.file)));
  if (part.members.empty()) fail("there are no arrays");
  if (part.is_table && part.members[0].shape[0] == 0) return;
  ignored_.look_in(part);
  if (part.role == Part::Role::all_data) ignored_.check(notes_.decision);
  std::optional<Part> arranged = arranged_as(precedent_, part, options_.choices);
  const Choices choices = choices_for(arranged ? *arranged : part, options_);
  if (choices.axes == kValuesBeforeSteps) {
    if (!arranged) arranged = part;
    for (Member& array : arranged->members) {
      if (array.is_numeric() && array.shape.size() == 3) array = transposed(array);
    }
  }
  take_arranged(arranged ? *arranged : part, choices);
}

void Collector::take_arranged(const Part& given, const Choices& choices) {
  const bool is_new_file = all_.files.empty() || all_.files.back() != given.file;
  if (is_new_file) {
    all_.files.push_back(given.file);
    all_.scopes.push_back({given.scope, given.path});
  }
  notes_.format(given.format);
  const Extraction extraction = options_.extract(given, choices, precedent_, notes_);
  const Part& part = extraction.table ? *extraction.table : given;
  all_.is_timed = all_.is_timed && !extraction.cut.times.empty();
  check_size(part, extraction.members);
  if (is_new_file) unpacked_ = 0;
  for (const Member* member : extraction.members) unpacked_ += member->count() * sizeof(float);
  if (part.stored_bytes > 0) check_expansion(part.stored_bytes, unpacked_);
  all_.steps ? check_same_row(part, extraction) : begin(part, extraction);
  add_episodes(part, extraction);
}

void Collector::begin(const Part& part, const Extraction& extraction) {
  precedent_ = {.named = part.is_table, .whose = "the first file has"};
  for (const Member* member : extraction.members) {
    const std::size_t width = width_of(*member, extraction.cut);
    check_range("the number of values in a step", all_.values.size() + width, 1,
                limits::kValuesPerStep);
    std::size_t index = 0;
    for (const Wanted wanted : wanted_values(part, *member, width, options_.choices))
      all_.values.push_back({all_.arrays.size(), index++, wanted});
    all_.arrays.push_back(
        {member->name, width,
         member->value_names.size() == width ? member->value_names : std::vector<std::string>()});
    precedent_.arrays.push_back(member->name);
    precedent_.named = precedent_.named && width == 1;
  }
  const auto wanted = [&] {
    return all_.values.size() -
           std::ranges::count(all_.values, Wanted::not_at_all, &Collection::Value::wanted);
  };
  if (options_.earlier) {
    const std::vector<std::size_t>& left_out = options_.earlier->left_out;
    const bool same_row = precedent_.arrays == options_.earlier->arrays ||
                          wanted() == options_.width + left_out.size();
    for (const std::size_t place : left_out) {
      if (same_row && place < all_.values.size()) all_.values[place].wanted = Wanted::not_at_all;
    }
  }
  sift_named_values();
  if (wanted() == 0) fail("no value is left as a feature");
  all_.is_table = part.is_table;
  all_.steps.emplace(wanted());
  if (const Member* layout = part.is_table ? nullptr : part.find("layout");
      layout != nullptr && layout->is_numeric())
    all_.cells = read_layout(*layout, wanted());
}

void Collector::sift_named_values() {
  for (const Collection::Array& array : all_.arrays)
    precedent_.value_names.push_back(array.value_names);
  for (Collection::Value& value : all_.values) {
    std::vector<std::string>& names = precedent_.value_names[value.array];
    if (names.empty()) continue;
    const std::string_view objection = objection_in_group(names[value.index], true);
    if (!options_.earlier && value.wanted == Wanted::if_fit && !objection.empty()) {
      value.wanted = Wanted::not_at_all;
      notes_.leave_out(all_.title_of(value), std::string(objection));
    }
    if (value.wanted != Wanted::not_at_all) continue;
    notes_.leave_out(all_.title_of(value),
                     options_.choices.keys.empty() ? "ignored" : "not selected");
    names[value.index].clear();
  }
}

void Collector::check_same_row(const Part& part, const Extraction& extraction) const {
  std::size_t width = 0;
  for (const Member* member : extraction.members) width += width_of(*member, extraction.cut);
  if (width != all_.values.size())
    fail("{} has {} values a step, and the first episode {}",
         part.id.empty() ? "this file" : "episode " + shown_name(part.id), width,
         all_.values.size());
}

Collection::Episode Collector::describe(const Part& part, const Cut& cut, std::size_t track) const {
  Collection::Episode episode{.is_keyed = !cut.episodes[track].id.empty(),
                              .is_flagged = cut.is_flagged,
                              .is_open = cut.is_open && track + 1 == cut.episodes.size()};
  episode.file = static_cast<std::uint32_t>(all_.files.size() - 1);
  if (episode.is_keyed) {
    episode.id = cut.episodes[track].id;
  } else if (cut.episodes.size() == 1 && !part.id.empty()) {
    episode.id = part.id;
    episode.is_named_after_file = part.group.empty();
  } else {
    episode.id = (part.group.empty() ? "" : part.id + '/') + std::to_string(track);
  }
  return episode;
}

void Collector::add_episodes(const Part& part, const Extraction& extraction) {
  const Cut& cut = extraction.cut;
  const auto successes = success_labels(part, cut);
  const auto tasks = task_labels(part, cut);
  const auto splits = split_labels(part, cut);
  const double declared = declared_rate(part);
  const auto rates = declared == 0 ? measured_rates(part, cut) : std::vector<double>();
  add_frames(part, cut, *all_.frames);
  RowReader reader(extraction);
  for (std::size_t i = 0; i < cut.episodes.size(); ++i) {
    const Track& track = cut.episodes[i];
    if (track.stretches.empty()) continue;
    // A table may be split into files in the middle of an episode.
    if (i == 0 && !track.id.empty() && track.first_count == last_count_ + 1 &&
        track.id == all_.episodes.back().id) {
      all_.starts.pop_back();
    } else {
      all_.episodes.push_back(describe(part, cut, i));
      check_episode_count(all_.episodes.size());
    }
    Collection::Episode& episode = all_.episodes.back();
    episode.success = std::max(episode.success, successes[i]);
    if (all_.steps->count() == all_.starts.back()) {
      episode.task = tasks[i];
      episode.held_out = splits[i] || !part.held_out ? splits[i] : part.held_out(episode.id);
      episode.is_rate_declared = declared > 0;
      episode.rate = declared > 0 ? declared : rates[i];
    }
    blank_from_.reset();
    for (const Track::Stretch& stretch : track.stretches)
      reader.read(stretch, [&](std::size_t first_row, std::span<const double> rows) {
        add_steps(part, extraction, first_row, rows);
      });
    if (blank_from_) notes_.episodes("less the NaN that pads them");
    if (all_.steps->count() == all_.starts.back())
      all_.episodes.pop_back();
    else
      all_.starts.push_back(all_.steps->count());
    last_count_ = track.last_count;
  }
  reader.finish();
}

void Collector::add_steps(const Part& part, const Extraction& extraction, std::size_t first_row,
                          std::span<const double> rows) {
  const std::size_t width = all_.values.size();
  const double categories = all_.cells.categories;
  const bool may_be_padded = extraction.cut.leading == 2 && extraction.cut.used.empty() &&
                             !options_.choices.assumes(Assumption::no_padding);
  std::vector<double> kept;
  std::vector<double> times;
  kept.reserve(rows.size());
  for (std::size_t row = 0; row * width < rows.size(); ++row) {
    if (may_be_padded && std::ranges::all_of(rows.subspan(row * width, width),
                                             [](double value) { return std::isnan(value); })) {
      blank_from_ = blank_from_.value_or(all_.steps->count() + row);
      continue;
    }
    if (blank_from_) refuse_value(part, extraction, first_row + row, *blank_from_, 0, NAN);
    for (std::size_t place = 0; place < width; ++place) {
      if (all_.values[place].wanted == Wanted::not_at_all) continue;
      const double value = kept.emplace_back(rows[row * width + place]);
      if (!(std::abs(value) <= FLT_MAX))
        refuse_value(part, extraction, first_row + row, all_.steps->count() + row, place, value);
      if (categories > 0 && (value < 0 || value >= categories || value != std::floor(value)))
        fail("{} is not one of the {} categories", value, categories);
    }
    if (part.role != Part::Role::all_data)
      times.push_back(extraction.cut.times.empty() ? NAN : extraction.cut.times[first_row + row]);
  }
  all_.steps->add(kept);
  all_.times->append(bytes_of<double>(times));
}

void Collector::refuse_value(const Part& part, const Extraction& extraction, std::size_t row,
                             std::size_t step, std::size_t place, double value) const {
  const std::string where =
      fmt::format("episode {}, step {}, column", shown_name(all_.episodes.back().id),
                  step - all_.starts.back());
  for (const Member* member : extraction.members) {
    const std::size_t width = width_of(*member, extraction.cut);
    if (place >= width) {
      place -= width;
    } else if (part.line_of) {
      part.reject(
          row,
          fmt::format("{} {} is '{}', not {}; mend it, or leave the column out with --ignore",
                      where, member->name, spelling(*member, row),
                      width == 1 ? "a finite number" : fmt::format("{} finite numbers", width)));
    } else {
      fail("{} {} is {} (of {}; all counted from 0)", where, place,
           std::isnan(value) ? "NaN" : "infinite", member->name);
    }
  }
}

Collection Collector::finish() && {
  if (all_.episodes.empty()) fail("there are no episodes");
  ignored_.check(notes_.decision);
  return std::move(all_);
}

}  // namespace crtr::data

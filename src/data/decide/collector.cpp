#include "data/decide/collector.h"

#include <cfloat>

#include "data/decide/labels.h"
#include "data/decide/lanes.h"
#include "data/decide/rows.h"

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
DataChoices choices_for(const Part& part, const Wishes& wishes) {
  DataChoices choices = wishes.choices;
  if (!wishes.earlier) return choices;
  const Reading& earlier = *wishes.earlier;
  const auto has = [&](const std::string& name) {
    return name == kNone || part.find(name) != nullptr;
  };
  if (!std::ranges::all_of(earlier.arrays, has)) return choices;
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

std::string Collection::name_of(const Value& value) const {
  const Array& array = arrays[value.array];
  return array.width == 1 ? array.name : fmt::format("{}[{}]", array.name, value.index);
}

Collector::Collector(const Wishes& wishes, Notes& notes, std::function<void(std::size_t)> tick)
    : wishes_(wishes), notes_(notes), tick_(std::move(tick)) {
  if (wishes.earlier)
    precedent_ = {wishes.earlier->arrays, wishes.earlier_named, "the model reads"};
}

void Collector::take(const Part& part) {
  if (part.members.empty()) fail("there are no arrays{}", part.id.empty() ? "" : " in " + part.id);
  if (part.is_table && part.members[0].shape[0] == 0) return;
  const bool is_new_file = all_.files.empty() || all_.files.back() != part.file;
  if (is_new_file) all_.files.push_back(part.file);
  notes_.format(part.format);
  const Plan plan = wishes_.as_released()
                        ? plan_as_released(part, precedent_, notes_)
                        : plan_part(part, choices_for(part, wishes_), precedent_, notes_);
  check_size(part, plan.members);
  if (is_new_file) unpacked_ = 0;
  for (const Member* member : plan.members) unpacked_ += member->count() * sizeof(float);
  if (part.stored_bytes > 0) check_expansion(part.stored_bytes, unpacked_);
  all_.steps ? check_same_row(part, plan) : begin(part, plan);
  add_episodes(part, plan);
}

void Collector::begin(const Part& part, const Plan& plan) {
  precedent_ = {.named = part.is_table, .whose = "the first file has"};
  for (const Member* member : plan.members) {
    const std::size_t width = width_of(*member, plan.cut);
    check_range("the number of values in a step", all_.values.size() + width, 1,
                limits::kValuesPerStep);
    std::size_t index = 0;
    for (const Wanted wanted : wanted_values(part, *member, width, wishes_.choices))
      all_.values.push_back({all_.arrays.size(), index++, wanted});
    all_.arrays.push_back({member->name, width});
    precedent_.arrays.push_back(member->name);
    precedent_.named = precedent_.named && width == 1;
  }
  const auto wanted = [&] {
    return all_.values.size() -
           std::ranges::count(all_.values, Wanted::not_at_all, &Collection::Value::wanted);
  };
  if (wishes_.earlier) {
    const std::vector<std::size_t>& left_out = wishes_.earlier->left_out;
    const bool same_row =
        precedent_.arrays == wishes_.earlier->arrays || wanted() == wishes_.width + left_out.size();
    for (const std::size_t place : left_out) {
      if (same_row && place < all_.values.size()) all_.values[place].wanted = Wanted::not_at_all;
    }
  }
  if (wanted() == 0) fail("no value is left as a feature");
  all_.is_table = part.is_table;
  all_.steps.emplace(wanted());
  if (const Member* layout = part.is_table ? nullptr : part.find("layout");
      layout != nullptr && layout->is_numeric())
    all_.cells = read_layout(*layout, wanted());
}

void Collector::check_same_row(const Part& part, const Plan& plan) const {
  std::size_t width = 0;
  for (const Member* member : plan.members) width += width_of(*member, plan.cut);
  if (width != all_.values.size())
    fail("{} has {} values a step, and the first episode {}",
         part.id.empty() ? "this file" : "episode " + part.id, width, all_.values.size());
}

void Collector::add_episodes(const Part& part, const Plan& plan) {
  const std::vector<Lane>& lanes = plan.cut.episodes;
  const auto labels = success_labels(part, plan.cut);
  add_frames(part, plan.cut, *all_.frames);
  RowReader reader(plan, tick_);
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (lanes[i].stretches.empty()) continue;
    const std::string& id = lanes[i].id.empty() && lanes.size() == 1 ? part.id : lanes[i].id;
    // A table may be split into files in the middle of an episode.
    if (i == 0 && !id.empty() && lanes[i].first_count == last_count_ + 1 &&
        id == all_.episodes.back().id) {
      all_.starts.pop_back();
    } else {
      all_.episodes.push_back({id, static_cast<std::uint32_t>(all_.files.size() - 1)});
      check_episode_count(all_.episodes.size());
    }
    std::optional<bool>& success = all_.episodes.back().success;
    success = std::max(success, labels[i]);
    for (const Lane::Stretch& stretch : lanes[i].stretches)
      reader.read(stretch, [&](std::size_t first_row, std::span<const double> rows) {
        add_steps(part, plan, first_row, rows);
      });
    all_.starts.push_back(all_.steps->count());
    last_count_ = lanes[i].last_count;
  }
  reader.finish();
}

void Collector::add_steps(const Part& part, const Plan& plan, std::size_t first_row,
                          std::span<const double> rows) {
  const std::size_t width = all_.values.size();
  const double categories = all_.cells.categories;
  std::vector<double> kept;
  kept.reserve(rows.size());
  for (std::size_t row = 0; row * width < rows.size(); ++row) {
    for (std::size_t place = 0; place < width; ++place) {
      if (all_.values[place].wanted == Wanted::not_at_all) continue;
      const double value = kept.emplace_back(rows[row * width + place]);
      if (!(std::abs(value) <= FLT_MAX))
        refuse_value(part, plan, first_row + row, all_.steps->count() + row, place, value);
      if (categories > 0 && (value < 0 || value >= categories || value != std::floor(value)))
        fail("{} is not one of the {} categories", value, categories);
    }
  }
  all_.steps->add(kept);
}

void Collector::refuse_value(const Part& part, const Plan& plan, std::size_t row, std::size_t step,
                             std::size_t place, double value) const {
  const std::string& id = all_.episodes.back().id;
  const std::string where = fmt::format("episode {}, step {}, column",
                                        id.empty() ? std::to_string(all_.episodes.size() - 1) : id,
                                        step - all_.starts.back());
  for (const Member* member : plan.members) {
    const std::size_t width = width_of(*member, plan.cut);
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
  make_ids_unique(all_.files, all_.episodes);
  return std::move(all_);
}

}  // namespace crtr::data

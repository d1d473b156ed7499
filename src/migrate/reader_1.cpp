#include "data/decide/axes.h"
#include "data/decide/fitness.h"
#include "data/decide/keys.h"
#include "data/decide/selection.h"
#include "data/decide/tracks.h"
#include "migrate/reading.h"

namespace crtr::migrate {
namespace {

using data::Choices, data::Cut, data::Meaning, data::Member, data::Members, data::Notes, data::Part;

/// A group in `--keys` stood for all its arrays, labels included.
Choices with_groups_spelt_out(const Part& part, Choices choices) {
  for (const std::string& key : std::exchange(choices.keys, {})) {
    const Members named = members_named(part, key);
    for (const Member* member : named) {
      if (named.size() == 1 || may_hold_features(part, *member))
        choices.keys.push_back(named.size() == 1 ? key : member->name);
    }
  }
  return choices;
}

/// Each set flag ended an episode, even in a run of them.
void cut_at_every_flag(const Part& part, Cut& cut) {
  Members flags = cut.used;
  std::erase_if(flags, [&](const Member* member) {
    const Meaning said = data::meaning_of(member->name);
    return said != Meaning::end_flag && (said == Meaning::start_flag || cut.used.size() > 1);
  });
  std::vector<bool> ends = flagged(part, flags, cut.rows);
  if (part.role == Part::Role::one_of_many) data::keep_tail_whole(ends);
  for (const data::Track& track : std::exchange(cut.episodes, {}))
    split_track(track, ends, {}, cut.episodes);
}

/// Only what lay beside an array told its axes, and its values did not.
Cut cut_by_companions(const Part& part, const Member& example, const Choices& choices,
                      Notes& notes) {
  if (example.shape.size() < 3 && choices.axes.empty())
    return cut_rows(part, example.shape.at(0), choices, notes);
  const data::Companions beside = companions_of(part, example, choices);
  std::optional<data::Axes> axes = stated_axes(part, choices, beside);
  if (!axes) axes = axes_by_marks(part, example, beside, data::AxisTrends(example));
  return cut_along(axes.value_or(data::Axes::episodes_steps), part, example, beside, choices,
                   notes);
}

}  // namespace

data::Extraction extract_as_version_1(const Part& part, const Choices& choices,
                                      const data::Precedent& precedent, Notes& notes) {
  // Time cut no episodes, and ordered the steps only where it was chosen or sure.
  Choices own = with_groups_spelt_out(part, choices);
  own.time_column = data::kNone;
  Notes unsaid;
  data::Extraction extraction;
  Cut& cut = extraction.cut;
  if (part.is_table) {
    check_size(part, {part.members.data()});
    cut = cut_rows(part, part.members[0].shape[0], own, unsaid);
  } else {
    extraction.members = select_members(part, {}, own, precedent);
    cut = cut_by_companions(part, data::example_of(part, extraction.members), own, unsaid);
  }
  if (cut.is_flagged && cut.leading == 1) cut_at_every_flag(part, cut);
  if (!choices.time_column.empty()) {
    own.time_column = choices.time_column;
  } else if (const Member* time = part.is_table ? find_sure_time(part, cut) : nullptr) {
    own.time_column = time->name;
  }
  order_steps(part, own, cut, notes);
  if (part.is_table) extraction.members = select_members(part, cut.used, own, precedent);
  settle_members(part, own, precedent, extraction, notes);
  notes.episodes("as they were read when the run began");
  return extraction;
}

}  // namespace crtr::migrate

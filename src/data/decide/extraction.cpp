#include "data/decide/extraction.h"

#include <fmt/ranges.h>

#include "data/decide/axes.h"
#include "data/decide/fitness.h"
#include "data/decide/selection.h"
#include "data/decide/sources.h"
#include "data/decide/tracks.h"
#include "data/spool.h"

namespace crtr::data {
namespace {

[[noreturn]] void refuse_unfit(const Member& member, std::string_view reason) {
  fail("{}: {}{}", member.name, reason,
       reason.find("images") != std::string_view::npos
           ? "; turn each step into a vector of features first, or name other arrays with --keys"
           : "");
}

/// Leaves out what turns out to be images, once the axes are known.
void drop_unfit(const Precedent& precedent, Extraction& extraction) {
  const Member& first = *extraction.members[0];
  std::erase_if(extraction.members, [&](const Member* member) {
    const std::string reason = unfitness(*member, extraction.cut.leading);
    if (!reason.empty() && std::ranges::count(precedent.arrays, member->name) > 0)
      refuse_unfit(*member, reason);
    return !reason.empty();
  });
  if (extraction.members.empty()) refuse_unfit(first, unfitness(first, extraction.cut.leading));
}

}  // namespace

void check_size(const Part& part, const Members& members) {
  double bytes = 0;
  for (const Member* member : members) bytes += member->count() * sizeof(float);
  if (part.stored_bytes > 0) check_expansion(part.stored_bytes, bytes);
  Spool::check_room(bytes);
}

const Member& example_of(const Part& part, const Members& arrays) {
  const Member& example = **std::ranges::min_element(
      arrays, {}, [](const Member* member) { return member->shape.size(); });
  if (const std::string reason = unfitness(example, example.shape.size() > 2 ? 2 : 1);
      !reason.empty())
    refuse_unfit(example, reason);
  check_size(part, {&example});
  return example;
}

Extraction choose_extraction(const Part& given, const Choices& choices, const Precedent& precedent,
                             Notes& notes) {
  Extraction extraction;
  if (given.is_table) {
    check_size(given, {given.members.data()});
    extraction.cut = cut_rows(given, given.members[0].shape[0], choices, notes);
    order_steps(given, choices, extraction.cut, notes);
    if (choices.time_column != kNone) join_sources(given, choices, extraction, notes);
  }
  const Part& part = extraction.table ? *extraction.table : given;
  if (part.is_table) {
    extraction.members = select_members(part, extraction.cut.used, choices, precedent);
  } else {
    extraction.members = select_members(part, {}, choices, precedent);
    const Member& example = example_of(part, extraction.members);
    extraction.cut = cut_arrays(part, extraction.members, example, choices, notes);
    order_steps(part, choices, extraction.cut, notes);
  }
  check_repeats(part, extraction.cut);
  settle_members(part, choices, precedent, extraction, notes);
  return extraction;
}

void settle_members(const Part& part, const Choices& choices, const Precedent& precedent,
                    Extraction& extraction, Notes& notes) {
  drop_unfit(precedent, extraction);
  std::set<std::string_view> names;
  for (const Member* member : extraction.members) {
    if (member->shape.size() < extraction.cut.leading ||
        member->count() !=
            static_cast<double>(extraction.cut.rows) * member->count(extraction.cut.leading)) {
      fail(
          "the observation arrays differ in length: {} has shape {}, not {} steps; leave it out "
          "with --ignore",
          member->name, member->shape, extraction.cut.rows);
    }
    if (!names.insert(member->name).second) fail("two columns are called {}", member->name);
  }
  const std::set<const Member*> taken(extraction.members.begin(), extraction.members.end());
  for (const Member& member : part.members) {
    if (!taken.contains(&member) && std::ranges::count(extraction.cut.used, &member) == 0 &&
        member.name != "layout")
      notes.leave_out(member.name.empty() ? "the unnamed column" : member.name,
                      reason_to_leave_out(part, member, extraction.cut, choices));
  }
}

}  // namespace crtr::data

#include "data/decide/plan.h"

#include <fmt/ranges.h>

#include "data/decide/fitness.h"
#include "data/decide/lanes.h"
#include "data/decide/selection.h"
#include "data/decide/sources.h"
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
void drop_unfit(const Precedent& precedent, Plan& plan) {
  const Member& first = *plan.members[0];
  std::erase_if(plan.members, [&](const Member* member) {
    const std::string reason = unfitness(*member, plan.cut.leading);
    if (!reason.empty() && std::ranges::count(precedent.arrays, member->name) > 0)
      refuse_unfit(*member, reason);
    return !reason.empty();
  });
  if (plan.members.empty()) refuse_unfit(first, unfitness(first, plan.cut.leading));
}

}  // namespace

void check_size(const Part& part, const Members& members) {
  double bytes = 0;
  for (const Member* member : members) bytes += member->count() * sizeof(float);
  if (part.stored_bytes > 0) check_expansion(part.stored_bytes, bytes);
  Spool::check_room(bytes);
}

Plan plan_part(const Part& given, const Choices& choices, const Precedent& precedent,
               Notes& notes) {
  Plan plan;
  if (given.is_table) {
    check_size(given, {given.members.data()});
    plan.cut = cut_rows(given, given.members[0].shape[0], choices, notes);
    order_steps(given, choices, plan.cut, notes);
    if (choices.rules.checks_order && choices.time_column != kNone)
      join_sources(given, choices, plan, notes);
  }
  const Part& part = plan.table ? *plan.table : given;
  if (part.is_table) {
    plan.members = select_members(part, plan.cut.used, choices, precedent);
  } else {
    plan.members = select_members(part, {}, choices, precedent);
    const Member& example = **std::ranges::min_element(
        plan.members, {}, [](const Member* member) { return member->shape.size(); });
    if (const std::string reason = unfitness(example, example.shape.size() > 2 ? 2 : 1);
        !reason.empty())
      refuse_unfit(example, reason);
    check_size(part, {&example});
    plan.cut = cut_arrays(part, plan.members, example, choices, notes);
    order_steps(part, choices, plan.cut, notes);
  }
  check_repeats(part, plan.cut);
  drop_unfit(precedent, plan);
  std::set<std::string_view> names;
  for (const Member* member : plan.members) {
    if (member->shape.size() < plan.cut.leading ||
        member->count() != static_cast<double>(plan.cut.rows) * member->count(plan.cut.leading)) {
      fail(
          "the observation arrays differ in length: {} has shape {}, not {} steps; leave it out "
          "with --ignore",
          member->name, member->shape, plan.cut.rows);
    }
    if (!names.insert(member->name).second) fail("two columns are called {}", member->name);
  }
  const std::set<const Member*> taken(plan.members.begin(), plan.members.end());
  for (const Member& member : part.members) {
    if (!taken.contains(&member) && std::ranges::count(plan.cut.used, &member) == 0 &&
        member.name != "layout")
      notes.leave_out(member.name.empty() ? "the unnamed column" : member.name,
                      reason_to_leave_out(part, member, plan.cut, choices));
  }
  return plan;
}

}  // namespace crtr::data

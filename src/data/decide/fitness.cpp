#include "data/decide/fitness.h"

#include <fmt/ranges.h>

#include "core/limits.h"
#include "data/decide/keys.h"
#include "data/decide/tracks.h"

namespace crtr::data {
namespace {

bool looks_like_images(const Member& member, std::size_t leading) {
  constexpr double kLargestMatrix = 256;
  constexpr std::size_t kSmallestSide = 16;
  const std::span shape(member.shape);
  const auto axes = std::ranges::count_if(shape.subspan(std::min(leading, shape.size())),
                                          [](std::size_t extent) { return extent > 1; });
  const bool has_channels =
      shape.size() > 3 && shape.back() <= 4 &&
      std::min(shape[shape.size() - 2], shape[shape.size() - 3]) >= kSmallestSide;
  return axes > 2 || has_channels || (axes == 2 && member.count(leading) > kLargestMatrix);
}

bool is_encoded_image(const Member& member) {
  if (!is_wide_in_bytes(member)) return false;
  const std::vector<double> start = member.load(3);
  return start == std::vector<double>{0xff, 0xd8, 0xff} ||
         start == std::vector<double>{0x89, 'P', 'N'};
}

}  // namespace

bool is_wide_in_bytes(const Member& member) {
  return member.of_bytes && member.shape.size() == 2 && member.shape[1] > 256;
}

bool may_hold_features(const Part& part, const Member& member) {
  const bool may_be_padded =
      !part.is_table && part.role != Part::Role::one_episode && member.shape.size() > 2;
  return unfitness(member, may_be_padded ? 2 : 1).empty();
}

std::string_view objection_in_group(std::string_view name, bool is_single) {
  const Meaning said = meaning_in_group(name);
  if (is_label(said) && (is_single || said != Meaning::label)) return "a label";
  return names_part_of_a_time(name) ? "time" : "";
}

std::string_view objection_in_group(const Member& member) {
  return objection_in_group(member.name, member.shape.size() < 2 || member.shape.back() == 1);
}

std::string_view objection(const Member& member) {
  switch (meaning_of(member.name)) {
    case Meaning::episode:
    case Meaning::index:
      return "an index";
    case Meaning::counter:
    case Meaning::clock:
      return "time";
    case Meaning::end_flag:
    case Meaning::start_flag:
    case Meaning::success:
    case Meaning::label:
      return "a label";
    case Meaning::grouping:
    case Meaning::perhaps_id:
      return member.is_numeric() && is_discrete(member) ? "an index" : "";
    case Meaning::future:
      return "of the next step";
    default:
      return member.kind == Member::Kind::dates ? "time" : objection_in_group(member);
  }
}

std::string unfitness(const Member& member, std::size_t leading) {
  if (!member.is_numeric()) return member.remark;
  if (member.shape.empty()) return "a single number";
  if (looks_like_images(member, leading) || is_encoded_image(member))
    return fmt::format("images of shape {}", member.shape);
  if (member.count() < 1) return "empty";
  return member.count(leading) > limits::kValuesPerStep
             ? fmt::format("over the limit of {} values in a step", limits::kValuesPerStep)
             : "";
}

std::string reason_to_leave_out(const Part& part, const Member& member, const Cut& cut,
                                const Choices& choices) {
  if (is_ignored(part, member, choices)) return "ignored";
  if (std::string reason = unfitness(member, cut.leading); !reason.empty()) return reason;
  if (is_wide_in_bytes(member)) return "images or other bytes";
  if (const std::string_view reason = objection(member); !reason.empty())
    return std::string(reason);
  return meaning_of(member.name) == Meaning::action ? "actions" : "not selected";
}

}  // namespace crtr::data

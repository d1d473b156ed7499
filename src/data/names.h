#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What people mean by the names that they give to columns, arrays and groups.
namespace crtr::data {

enum class Meaning : std::uint8_t {
  nothing,
  episode,
  grouping,  ///< Such as a subject or an agent, within which episodes may be numbered anew.
  counter,   ///< Of steps.
  clock,
  perhaps_time,  ///< `t`, which may be a temperature.
  index,
  perhaps_id,  ///< `motor_id`, which may be a current.
  end_flag,
  start_flag,
  success,
  label,
  action,
  future,  ///< The next step's observation.
};
Meaning meaning_of(std::string_view name);
/// What follows the last slash.
std::string_view last_name(std::string_view path);
/// The same without the groups in front, as in `observation/operator/success` or `obs_done`.
Meaning meaning_in_group(std::string_view name);
bool is_label(Meaning meaning);

/// In the order in which they are preferred.
std::span<const std::string_view> observation_names();
/// Whether `name` is `group`, or begins with it and then a slash or a dot.
bool is_under(std::string_view name, std::string_view group);
/// Such as `obs_3` or `observation.state`.
bool names_an_observation(std::string_view name);
/// Such as `sim_time`.
bool mentions_time(std::string_view name);
/// Such as `header.stamp.nsecs` or `minute`, which are time although they start over.
bool names_part_of_a_time(std::string_view name);
/// Such as `time_left`, which falls as time goes on.
bool counts_down(std::string_view name);
/// Such as `sim_time` or `millis`, but neither `time_left` nor `wheel_ticks`.
bool names_a_clock(std::string_view name);
/// How many seconds a unit of `time_ms` or `time (s)` is, or 0 if the name does not say.
double seconds_in_unit(std::string_view name);
/// Such as `joint` or `field.name0`: a column that says which part of one thing a row is about.
bool names_a_part(std::string_view name);
/// Such as `head_camera/intrinsic`.
bool mentions_camera(std::string_view name);
/// Such as `task` or `task_id`.
bool names_a_task(std::string_view name);
/// Such as `fps`.
bool names_a_rate(std::string_view name);
/// Such as `joint_names` or `columns`.
bool names_value_names(std::string_view name);
/// True for `valid` and the like, false for `train`, and empty for any other name.
std::optional<bool> is_held_out_split(std::string_view name);
/// Such as `demo_3` or `17`.
bool names_an_episode(std::string_view name);
/// Such as `lens` or `episode_lengths`, but not `link_lengths`.
bool names_episode_lengths(std::string_view name);

/// Each number is a #, so that `take_2` and `take_10` are alike.
std::string pattern_of(std::string_view name);

/// The first few, fit to be shown.
std::string listed(const std::vector<std::string>& names);
/// Throws an Error that suggests the nearest of the `known` names.
[[noreturn]] void refuse_unknown(std::string_view what, std::string_view name,
                                 const std::vector<std::string>& known);
/// Throws an Error that asks which way the rows run.
[[noreturn]] void refuse_direction(std::string_view column);

}  // namespace crtr::data

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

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

/// In the order in which they are preferred.
std::span<const std::string_view> observation_names();
/// Whether `name` is `group`, or begins with it and then a slash or a dot.
bool is_under(std::string_view name, std::string_view group);
/// Such as `obs_3` or `observation.state`.
bool names_an_observation(std::string_view name);
/// Such as `sim_time`.
bool mentions_time(std::string_view name);
/// Such as `demo_3` or `17`.
bool names_an_episode(std::string_view name);
/// Such as `lens` or `episode_lengths`, but not `link_lengths`.
bool names_episode_lengths(std::string_view name);

/// Puts `demo_2` before `demo_10`.
bool comes_before(std::string_view first, std::string_view second);

}  // namespace crtr::data

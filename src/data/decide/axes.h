#pragma once

#include <array>

#include "data/decide/cut.h"

namespace crtr::data {

/// How the values of an array of three axes or more change along each, judged from its beginning.
class AxisTrends {
 public:
  explicit AxisTrends(const Member& array);

  /// How many times more neighbours differ along the second axis than along the first. It is 1
  /// where that cannot be told.
  double roughness_ratio() const;
  /// As a calibration is, which is stored with every step.
  bool is_fixed_along_first() const;
  /// Along time, values differ more the further apart they are. Among episodes they do not.
  bool runs_along_first() const;
  bool runs_along_last() const;

 private:
  /// The mean, for places `lag` apart along the first axis, the second, or all the others as one.
  double mean_gap(std::size_t axis, std::size_t lag) const;
  double growth(std::size_t axis) const;

  std::array<std::size_t, 3> extents_{};
  std::vector<double> values_;
};

enum class Axes : std::uint8_t { episodes_steps, steps_envs, steps, episodes_values };

/// What lies beside an array of three axes or more.
struct Companions {
  const Member* lengths = nullptr;
  const Member* perhaps_lengths = nullptr;
  const Member* mask = nullptr;
  Members ends, starts;    ///< With a flag for each place on the first two axes.
  Members along_first;     ///< Flags or keys with a value for each place on the first.
  bool has_table = false;  ///< Of episodes, shorter than the first axis.
};

/// For `arrays` like `example`, whose axes may count steps, episodes or environments.
Cut cut_arrays(const Part& part, const Members& arrays, const Member& example,
               const Choices& choices, Notes& notes);

// Its stages.
Companions companions_of(const Part& part, const Member& example, const Choices& choices);
/// If the user or the file's layout leaves no doubt.
std::optional<Axes> stated_axes(const Part& part, const Choices& choices, const Companions& beside);
/// If there are marks of episodes. Throws Error if they fit two ways.
std::optional<Axes> axes_by_marks(const Part& part, const Member& example, const Companions& beside,
                                  const AxisTrends& trends);
Cut cut_along(Axes axes, const Part& part, const Member& example, const Companions& beside,
              const Choices& choices, Notes& notes);

}  // namespace crtr::data

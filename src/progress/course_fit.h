#pragma once

#include "progress/course.h"

namespace crtr::progress {

/// From `demonstrations`, less those that do not go as most do. The first `vouched` of them stay in
/// any case. `starts` are first steps of the task, a failure's too. Empty if the demonstrations
/// share no course.
std::optional<Course> fit_course(const std::vector<Points>& demonstrations, std::size_t vouched,
                                 const Points& starts);

}  // namespace crtr::progress

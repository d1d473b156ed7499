#pragma once

#include <functional>

namespace crtr {

/// Calls `work` with each number below `count`, side by side. The first runs on this thread, and a
/// stop or an error in any ends them all.
void in_lanes(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace crtr

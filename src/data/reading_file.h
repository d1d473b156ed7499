#pragma once

#include <string>
#include <string_view>

#include "crtr/reading.h"

namespace crtr {

/// As JSON, which a run's folder and a model's description both hold.
std::string format_reading(const Reading& reading);
/// A field that is absent keeps its default. Throws Error for any other damage.
Reading parse_reading(std::string_view text);

}  // namespace crtr

#pragma once

#include <map>
#include <string_view>

namespace crtr {

/// The text files that are compiled into the library, by their path in the source tree.
const std::map<std::string_view, std::string_view>& embedded_files();

}  // namespace crtr

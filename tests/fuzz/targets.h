#pragma once

#include <map>
#include <string_view>

namespace crtr::fuzz {

/// Feeds bytes to a parser, and uses what comes out. Throws Error if the parser refuses them, and
/// anything else for a fault.
using Target = void (*)(std::string_view bytes);

/// Each has a folder of that name in corpus/.
const std::map<std::string_view, Target>& targets();

void shops(std::string_view bytes);
void tours(std::string_view bytes);

}  // namespace crtr::fuzz

#pragma once

#include <string_view>

namespace crtr {

/// Throws Error for JSON that nests too deeply, or holds so much that parsing it would exhaust
/// memory.
void check_json_size(std::string_view json);

}  // namespace crtr

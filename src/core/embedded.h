#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace crtr {

/// The text files that are compiled into the library, by their path in the source tree.
const std::map<std::string_view, std::string_view>& embedded_files();

/// The files in `folder`, without it and without their endings.
std::vector<std::string_view> embedded_names(std::string_view folder);

struct NamedText {
  std::string source;
  std::string text;
};

/// The built-in TOML file called `name` in `folder`, or else the user's file at that path.
NamedText read_built_in_or_file(std::string_view what, std::string_view folder,
                                std::string_view name);

}  // namespace crtr

#include "core/embedded.h"
#include "core/fail.h"
#include "core/limits.h"
#include "crtr/choice.h"
#include "text/input_file.h"

namespace crtr {

std::vector<std::string_view> embedded_names(std::string_view folder) {
  std::vector<std::string_view> names;
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(folder))
      names.push_back(path.substr(folder.size(), path.rfind('.') - folder.size()));
  }
  return names;
}

NamedText read_built_in_or_file(std::string_view what, std::string_view folder,
                                std::string_view name) {
  const std::string path = fmt::format("{}{}.toml", folder, name);
  if (const auto found = embedded_files().find(path); found != embedded_files().end())
    return {path, std::string(found->second)};
  if (name.find_first_of("./") == std::string_view::npos && !std::filesystem::exists(name)) {
    find_choice(what, name, embedded_names(folder));
  }
  return {std::string(name), read_bytes(name, limits::kTomlFile)};
}

}  // namespace crtr

#include "io/output_kinds.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "core/fail.h"
#include "crtr/error.h"
#include "crtr/text.h"
#include "io/atomic_file.h"
#include "io/overwrite_guard.h"
#include "text/strings.h"

namespace crtr {
namespace {

namespace fs = std::filesystem;
using Names = std::initializer_list<std::string_view>;

constexpr std::size_t kSample = 1 << 16;

std::string bytes_from(const fs::path& path, std::uintmax_t offset) {
  std::string bytes(kSample, '\0');
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), kSample);
  bytes.resize(file.gcount());
  return bytes;
}

/// Parquet lists its columns at its end, and a zip file its members.
bool lists_at_its_end(const fs::path& path, std::string_view signature, Names names) {
  if (!bytes_from(path, 0).starts_with(signature)) return false;
  const std::string end = bytes_from(path, std::max(fs::file_size(path), kSample) - kSample);
  return std::ranges::all_of(
      names, [&](std::string_view name) { return end.find(name) != std::string::npos; });
}

bool is_table_with(const fs::path& path, Names columns) {
  const std::string start = bytes_from(path, 0);
  const auto header = split(std::string_view(start).substr(0, start.find('\n')), ",;\r\"");
  return lists_at_its_end(path, "PAR1", columns) ||
         std::ranges::all_of(
             columns, [&](std::string_view name) { return std::ranges::count(header, name) > 0; });
}

/// One action in brackets, with perhaps a number or a time before it and a duration after it.
bool is_step(std::string_view line) {
  constexpr std::string_view kBesideAction = "0123456789.:[] \t";
  line = trim(line, kBesideAction);
  return line.size() > 2 && line.starts_with('(') &&
         line.find_first_of("()", 1) == line.size() - 1 && line.ends_with(')') && line[1] != ':';
}

bool is_plan(const fs::path& path) {
  bool has_a_sign = false;
  try {
    Lines lines(path);
    while (const std::optional<std::string> line = lines.take()) {
      const std::string_view step = trim(std::string_view(*line).substr(0, line->find(';')));
      if (!step.empty() && !is_step(step)) return false;
      has_a_sign = has_a_sign || !step.empty() || line->starts_with("; cost = ");
    }
  } catch (const Error&) {
    return false;
  }
  return has_a_sign;
}

/// On one line, and with no lists or objects in it.
bool is_list_of_ids(const fs::path& path) {
  const std::string start = bytes_from(path, 0);
  const std::string_view list = trim(start, " \r\n");
  return list.starts_with('[') && list.find_first_of("[{\n", 1) == std::string_view::npos &&
         (list.ends_with(']') || start.size() == kSample);
}

struct Kind {
  std::string_view name;
  bool (*is_in)(const fs::path&);
};

/// In the order of OutputKind.
constexpr std::array kKinds{
    Kind{"a plan", is_plan},
    Kind{"a model", holds_weights},
    Kind{"a report of crtr's",
         [](const fs::path& path) {
           return bytes_from(path, 0).find("<title>crtr report</title>") != std::string::npos;
         }},
    Kind{"a file of generated trajectories",
         [](const fs::path& path) {
           return lists_at_its_end(path, "PK", {"observations.npy", "terminals.npy", "layout.npy"});
         }},
    Kind{"a file of embeddings",
         [](const fs::path& path) {
           return is_table_with(path, {"step", "distance", "e0"}) ||
                  lists_at_its_end(path, "PK", {"step.npy", "distance.npy", "embedding.npy"});
         }},
    Kind{"a table of each step's progress",
         [](const fs::path& path) {
           return is_table_with(path, {"progress", "steps_left", "unlike"});
         }},
    Kind{
        "a table of each episode's scores",
        [](const fs::path& path) { return is_table_with(path, {"success", "quality", "doubts"}); }},
    Kind{"a list of episodes", is_list_of_ids},
};

}  // namespace

bool has_content(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent) && !is_stream(path) && !fs::is_empty(path, absent);
}

void check_same_kind(const fs::path& path, OutputKind kind) {
  const Kind& own = kKinds.at(static_cast<std::size_t>(kind));
  if (has_content(path) && !own.is_in(path))
    fail("{}: this is not {}, so it is not replaced; choose another name", path.string(), own.name);
}

}  // namespace crtr

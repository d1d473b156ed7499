#include "data_inputs.h"

#include <fmt/format.h>

#include "cluster.h"
#include "console.h"
#include "data/open.h"
#include "data/reading_file.h"
#include "train/choices.h"

namespace crtr::cli {
namespace {

/// The leader looks, since the other ranks may not see the folder.
std::optional<Reading> shared_reading(const std::filesystem::path& run) {
  if (run.empty()) return std::nullopt;
  const std::optional<Reading> own = cluster().leads() ? reading_of_run(run) : std::nullopt;
  const std::string text = cluster().gather(own ? format_reading(*own) : "")[0];
  return text.empty() ? std::nullopt : std::optional(parse_reading(text));
}

std::string and_more(const std::string& first, std::size_t paths) {
  return paths == 1 ? first : fmt::format("{} and {} more", first, paths - 1);
}

}  // namespace

Dataset open_data(const DataOptions& options, const Model* model,
                  const std::filesystem::path& resumed_run) {
  return crtr::open_data({{options.paths.begin(), options.paths.end()}, options.choices, model},
                         shared_reading(resumed_run));
}

Dataset read_data(const DataOptions& options, const Model* model,
                  const std::filesystem::path& resumed_run) {
  Dataset data = open_data(options, model, resumed_run);
  if (!cluster().leads()) return data;
  for (const std::string& line : describe_in_words(data, title_of(options))) note(line);
  return data;
}

std::string title_of(const DataOptions& options) {
  return and_more(options.paths[0], options.paths.size());
}

std::string source_of(const DataOptions& options) {
  return and_more(file_name(options.paths[0]), options.paths.size());
}

}  // namespace crtr::cli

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

DataRequest request_for(const DataOptions& options, const Model* model) {
  return {{options.paths.begin(), options.paths.end()}, options.choices, model};
}

Dataset data_to_describe(const DataOptions& options, const Model* model) {
  DataRequest request = request_for(options, model);
  request.only_to_describe = true;
  return open_data(request);
}

Dataset read_data(const DataOptions& options, const Model* model,
                  const std::filesystem::path& resumed_run, int threads) {
  std::optional<ProgressBar> bar(std::in_place);
  DataRequest request = request_for(options, model);
  request.threads = threads;
  request.on_video = [&](std::size_t done, std::size_t total) {
    bar->show(done, total, "episodes' videos");
  };
  Dataset data = open_data(request, shared_reading(resumed_run));
  bar.reset();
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

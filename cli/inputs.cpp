#include "inputs.h"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "cluster.h"
#include "console.h"
#include "core/fail.h"
#include "crtr/data.h"
#include "text/strings.h"

namespace crtr::cli {

namespace {

/// A file itself, or those in a folder that are not hidden.
std::set<std::filesystem::path> files_in(const std::filesystem::path& path) {
  if (!std::filesystem::is_directory(path)) return {path};
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    if (entry.is_directory())
      note(fmt::format("warning: left out: the folder {}", entry.path().string()));
    else
      files.insert(entry.path());
  }
  return files;
}

}  // namespace

void for_each_instance(const Domain& domain, const InstanceOptions& options,
                       const OnInstance& visit) {
  if (!options.text && options.file.empty() && isatty(STDIN_FILENO) != 0) {
    fail("name a file of instances, - for standard input, or give --instance");
  }
  const Text given = Text::decode("--instance", options.text.value_or(""));
  Lines lines = options.text ? Lines(given) : Lines(options.file.empty() ? "-" : options.file);
  struct Enough {};
  std::int64_t count = 0;
  try {
    domain.read(lines, [&](Instance instance) {
      visit(std::move(instance));
      if (++count == options.limit) throw Enough{};
    });
  } catch (const Enough&) {
    return;
  }
  if (count == 0)
    fail("{}", lines.at(0, fmt::format("there is no {} instance here", domain.name())));
}

std::vector<Instance> read_instances(const Domain& domain, const InstanceOptions& options) {
  std::vector<Instance> instances;
  for_each_instance(domain, options,
                    [&](Instance instance) { instances.push_back(std::move(instance)); });
  return instances;
}

std::vector<Instance> gather_instances(const Domain& domain,
                                       const std::vector<std::string>& paths) {
  std::vector<std::filesystem::path> files;
  for (const std::string& path : paths) {
    const std::set<std::filesystem::path> found = files_in(path);
    if (found.empty()) fail("{}: the folder has no files", path);
    files.insert(files.end(), found.begin(), found.end());
  }
  std::vector<Instance> instances;
  for (const std::filesystem::path& file : files) {
    for_each_instance(domain, {.file = file}, [&](Instance instance) {
      if (files.size() > 1) instance.name = file.filename().string() + ": " + instance.name;
      if (!instance.error.empty()) note("warning: left out: " + instance.error);
      instances.push_back(std::move(instance));
    });
  }
  return instances;
}

Dataset read_data(const std::string& path, const std::vector<std::string>& features) {
  Dataset data = open_dataset(path, cluster().leads() ? note : Notify{});
  within(path + " lacks a column that the model reads",
         [&] { data = data.with_features(features); });
  if (!cluster().leads()) return data;
  std::vector<std::size_t> lengths(data.count());
  for (std::size_t episode = 0; episode < data.count(); ++episode)
    lengths[episode] = data.length(episode);
  std::ranges::sort(lengths);
  note(fmt::format("{}: {} of {} a step; length: shortest {}, median {}, longest {}", path,
                   counted(data.count(), "episode"), counted(data.layout().size(), "value"),
                   lengths.front(), lengths[lengths.size() / 2], lengths.back()));
  if (const auto single = std::ranges::count(lengths, 1); single > 0) {
    note(fmt::format("warning: {} can teach nothing; are the end-of-episode flags right?",
                     counted(single, "one-step episode")));
  }
  return data;
}

}  // namespace crtr::cli

#include "inputs.h"

#include <unistd.h>

#include <algorithm>

#include "console.h"
#include "core/fail.h"
#include "core/limits.h"
#include "core/watch.h"
#include "domains/instance_files.h"
#include "text/strings.h"

namespace crtr::cli {

namespace {

void leave_out_folder(const std::filesystem::path& folder) {
  note(fmt::format("warning: left out: the folder {}", folder.string()));
}

}  // namespace

void for_each_instance(const Domain& domain, const InstanceOptions& options,
                       const OnInstance& visit, const std::function<void()>& on_wait) {
  if (!options.text && options.file.empty() && isatty(STDIN_FILENO) != 0) {
    fail("name a file of instances, - for standard input, or give --instance");
  }
  struct Enough {};
  std::int64_t count = 0;
  const auto read = [&](Lines lines) {
    lines.on_wait(on_wait);
    domain.read(lines, [&](Instance instance) {
      visit(std::move(instance));
      if (++count == options.limit) throw Enough{};
    });
    if (count == 0)
      fail("{}", lines.at(0, fmt::format("there is no {} instance here", domain.name())));
  };
  try {
    const std::filesystem::path path = options.file.empty() ? "-" : options.file;
    if (options.text) return read(Lines(Text::decode("--instance", *options.text)));
    if (!domain.has_file_for_each()) return read(Lines(path));
    for (const std::filesystem::path& file : instance_files(domain, path, leave_out_folder))
      read(Lines(file, limits::kLine));
  } catch (const Enough&) {
    return;
  }
}

std::vector<Instance> read_instances(const Domain& domain, const InstanceOptions& options) {
  std::vector<Instance> instances;
  for_each_instance(domain, options,
                    [&](Instance instance) { instances.push_back(std::move(instance)); });
  return instances;
}

Homework gather_instances(const Domain& domain, const std::vector<std::string>& paths) {
  std::vector<std::filesystem::path> files;
  for (const std::string& path : paths)
    std::ranges::copy(instance_files(domain, path, leave_out_folder), std::back_inserter(files));
  Homework homework;
  for (const std::filesystem::path& file : files) {
    for_each_instance(domain, {.file = file}, [&](Instance instance) {
      check_stop();
      if (files.size() > 1 && !domain.has_file_for_each())
        instance.name = file.filename().string() + ": " + instance.name;
      if (!instance.error.empty())
        note("warning: left out: " + instance.error);
      else if (std::optional<Plan> plan = plan_beside(domain, instance.problem, file))
        homework.plans.push_back({instance.problem, std::move(*plan)});
      homework.instances.push_back(std::move(instance));
    });
  }
  if (!homework.plans.empty())
    note(fmt::format("Starting from {} beside the tasks.", counted(homework.plans.size(), "plan")));
  return homework;
}

}  // namespace crtr::cli

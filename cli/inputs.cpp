#include "inputs.h"

#include <unistd.h>

#include "console.h"
#include "core/fail.h"
#include "text/strings.h"

namespace crtr::cli {

using Paths = std::vector<std::filesystem::path>;

InstanceSource::InstanceSource(const Domain& domain, const InstanceOptions& options)
    : domain_(domain), options_(options) {
  if (options.text) return;
  if (options.paths.empty() && isatty(STDIN_FILENO) != 0)
    fail("name a file of instances, - for standard input, or give --instance");
  const Paths paths =
      options.paths.empty() ? Paths{"-"} : Paths(options.paths.begin(), options.paths.end());
  files_ = instance_files(domain, paths, Purpose::solving);
}

void InstanceSource::for_each(const ReadingLimits& limits, const OnInstance& visit,
                              const std::function<void()>& on_wait) const {
  struct Enough {};
  std::int64_t count = 0;
  const auto take = [&](Instance instance) {
    visit(std::move(instance));
    if (++count == options_.limit) throw Enough{};
  };
  try {
    for (const InstanceFile& file : files_)
      read_instances(domain_, file, files_.size() > 1, limits, take, on_wait);
    if (!options_.text) return;
    const Text text = Text::decode("--instance", *options_.text);
    Lines lines(text);
    read_instances(domain_, lines, limits, take);
  } catch (const Enough&) {
    return;
  }
}

TrainingInstances gather_instances(const Domain& domain, const std::vector<std::string>& paths) {
  const auto files = instance_files(domain, Paths(paths.begin(), paths.end()), Purpose::training);
  TrainingInstances given;
  for (const InstanceFile& file : files) {
    read_instances(domain, file, files.size() > 1, {}, [&](Instance instance) {
      if (!instance.error.empty())
        note("warning: left out: " + instance.error);
      else if (std::optional<Plan> plan = plan_beside(domain, instance.problem, file.path))
        given.plans.push_back({instance.problem, std::move(*plan)});
      given.instances.push_back(std::move(instance));
    });
  }
  if (!given.plans.empty())
    note(fmt::format("Starting from {} beside the tasks.", counted(given.plans.size(), "plan")));
  return given;
}

}  // namespace crtr::cli

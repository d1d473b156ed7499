#include "domain/instance_files.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/fail.h"
#include "core/limits.h"
#include "core/memory_meter.h"
#include "core/watch.h"
#include "crtr/choice.h"
#include "io/overwrite_guard.h"
#include "search/attempt.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kTaskEnding = ".pddl";

std::string joined_lines(const Text& text) { return fmt::to_string(fmt::join(text.lines, "\n")); }

bool is_for_testing(const fs::path& folder) {
  const std::string name = lowercase(folder.filename().string());
  return std::ranges::any_of(split(name, " -_.0123456789"), [](std::string_view word) {
    return std::ranges::count(name_list("test", "tests", "testing", "valid", "validation", "val",
                                        "eval", "evaluation", "heldout", "holdout"),
                              word) > 0;
  });
}

struct FolderWalk {
  void add(const fs::path& folder) {
    if (!visited.insert(fs::canonical(folder)).second) return;
    for (const auto& entry : fs::directory_iterator(folder)) {
      check_stop();
      const fs::path& path = entry.path();
      if (path.filename().string().starts_with('.') || path.filename() == "__MACOSX") continue;
      if (entry.is_directory())
        add_inner(path);
      else if (domain.takes_file(path))
        files.push_back(path);
    }
  }

  void add_inner(const fs::path& folder) {
    const std::size_t before = files.size();
    if (!is_run_folder(folder)) add(folder);
    if (purpose == Purpose::training && files.size() > before && is_for_testing(folder))
      fail(
          "{}: this folder seems to hold tests; name only what is to be trained on, with "
          "--instances",
          folder.string());
  }

  const Domain& domain;
  Purpose purpose;
  std::vector<fs::path> files;
  std::set<fs::path> visited;
};

std::vector<fs::path> files_at(const Domain& domain, const fs::path& path, Purpose purpose) {
  if (!fs::is_directory(path)) return {path};
  FolderWalk walk{domain, purpose};
  walk.add(path);
  if (walk.files.empty())
    fail("{}: the folder has no {}", path.string(), domain.has_file_for_each() ? "tasks" : "files");
  std::ranges::sort(walk.files);
  return std::move(walk.files);
}

fs::path whole(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

fs::path folder_around(std::span<const fs::path> paths) {
  const auto folder_of = [](const fs::path& path) {
    return (fs::is_directory(path) ? whole(path / "") : whole(path)).parent_path();
  };
  fs::path around = folder_of(paths[0]);
  for (const fs::path& path : paths.subspan(1)) {
    const fs::path own = folder_of(path);
    while (std::ranges::mismatch(around, own).in1 != around.end()) around = around.parent_path();
  }
  return around;
}

/// Whether the same name lies beside it with its ending in other capitals.
bool has_namesake(const fs::path& task) {
  for (unsigned capitals = 0; capitals < 1U << (kTaskEnding.size() - 1); ++capitals) {
    std::string ending(kTaskEnding);
    for (std::size_t i = 1; i < ending.size(); ++i) ending[i] ^= ((capitals >> (i - 1)) & 1) << 5;
    const fs::path other = fs::path(task).replace_extension(ending);
    std::error_code absent;
    if (fs::exists(other, absent) && !fs::equivalent(other, task, absent)) return true;
  }
  return false;
}

void read_whole_file(const Domain& domain, Lines& lines, const ReadingLimits& limits,
                     const OnInstance& on_instance) {
  const Stopwatch clock;
  const double seconds = limits.seconds.value_or(0) > 0 ? *limits.seconds : HUGE_VAL;
  MemoryMeter memory(limits.memory_mb.value_or(HUGE_VAL));
  const MemoryMeter::Share share(memory);
  std::string_view limit;
  const auto is_at_a_limit = [&] {
    if (share.is_over()) limit = kOutOfMemory;
    if (clock.seconds() >= seconds) limit = kOutOfTime;
    return !limit.empty();
  };
  Instance instance{fs::path(lines.source()).filename()};
  check_stop();
  const auto keep = [&](Instance read) { instance = std::move(read); };
  if (!run_until(is_at_a_limit, [&] { domain.read(lines, keep); }, MemoryMeter::kInterval))
    instance.unread = limit;
  instance.seconds_to_read = clock.seconds();
  instance.megabytes_to_read = std::max(memory.megabytes_taken(), 0.0);
  on_instance(std::move(instance));
}

}  // namespace

std::vector<InstanceFile> instance_files(const Domain& domain, std::span<const fs::path> paths,
                                         Purpose purpose) {
  if (paths.empty()) return {};
  const fs::path around = folder_around(paths);
  std::vector<InstanceFile> files;
  for (const fs::path& path : paths) {
    // A pattern such as *.pddl takes in the domain's own file.
    if (paths.size() > 1 && domain.has_file_for_each() && fs::is_regular_file(path) &&
        lowercase(path.extension().string()) == kTaskEnding && !domain.takes_file(path))
      continue;
    for (fs::path& file : files_at(domain, path, purpose)) {
      fs::path name = whole(file).lexically_relative(around);
      files.push_back({std::move(file), std::move(name)});
    }
  }
  if (files.empty()) fail("{}: this is a domain, and no task is named", paths.back().string());
  if (purpose == Purpose::training) return files;
  std::ranges::sort(files, is_naturally_before, [](const InstanceFile& file) -> std::string_view {
    return file.name.native();
  });
  const auto repeats = std::ranges::unique(files, {}, &InstanceFile::name);
  files.erase(repeats.begin(), repeats.end());
  return files;
}

ReadingLimits reading_limits(const SolverChoices& choices) {
  return {choices.seconds, choices.settings_over({}).memory_mb};
}

void read_instances(const Domain& domain, Lines& lines, const ReadingLimits& limits,
                    const OnInstance& on_instance) {
  if (domain.has_file_for_each()) return read_whole_file(domain, lines, limits, on_instance);
  bool has_any = false;
  domain.read(lines, [&](Instance instance) {
    check_stop();
    has_any = true;
    on_instance(std::move(instance));
  });
  if (!has_any)
    throw Error(lines.at(0, fmt::format("there is no {} instance here", domain.name())));
}

void read_instances(const Domain& domain, const InstanceFile& file, bool one_of_several,
                    const ReadingLimits& limits, const OnInstance& on_instance,
                    const std::function<void()>& on_wait) {
  const bool is_one_instance = domain.has_file_for_each();
  Lines lines(file.path, is_one_instance ? limits::kLine : 0);
  if (!is_one_instance) lines.on_wait(on_wait);
  read_instances(domain, lines, limits, [&](Instance instance) {
    if (is_one_instance && file.path != "-")
      instance.name = file.name;
    else if (one_of_several && domain.optimises() && instance.name == file.name.stem())
      instance.name = file.name.parent_path() / instance.name;
    else if (one_of_several)
      instance.name = fmt::format("{}: {}", file.name.string(), instance.name);
    on_instance(std::move(instance));
  });
}

fs::path plan_name_for(const InstanceFile& task) {
  const std::string ending = task.name.extension();
  const bool is_plain =
      ending == kTaskEnding || (lowercase(ending) == kTaskEnding && !has_namesake(task.path));
  return is_plain ? fs::path(task.name).replace_extension(".plan") : fs::path(task.name) += ".plan";
}

std::optional<Plan> plan_beside(const Domain& domain, const Problem& problem,
                                const fs::path& task) {
  if (!domain.has_file_for_each()) return std::nullopt;
  for (const fs::path& file : {plan_name_for({task, task}), fs::path(task) += ".plan"}) {
    if (!fs::exists(file)) continue;
    const Text text = Text::read(file);
    if (const Verdict verdict = judge_text(domain, problem, text); !verdict.fault.empty())
      throw Error(verdict.fault);
    return within(text.source, [&] { return domain.parse_plan(problem, joined_lines(text)); });
  }
  return std::nullopt;
}

Verdict judge_text(const Domain& domain, const Problem& problem, const Text& plan) {
  try {
    Verdict verdict = domain.judge(problem, joined_lines(plan));
    if (!verdict.fault.empty()) verdict.fault = plan.at(verdict.line, verdict.fault);
    return verdict;
  } catch (const ErrorAtLine& error) {
    throw Error(plan.at(error.line, error.what()));
  }
}

}  // namespace crtr

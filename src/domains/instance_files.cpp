#include "domains/instance_files.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/fail.h"

namespace crtr {

namespace fs = std::filesystem;

namespace {

std::string joined_lines(const Text& text) { return fmt::to_string(fmt::join(text.lines, "\n")); }

}  // namespace

std::vector<fs::path> instance_files(const Domain& domain, const fs::path& path,
                                     const std::function<void(const fs::path&)>& on_folder) {
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(path)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    if (entry.is_directory())
      on_folder(entry.path());
    else if (domain.takes_file(entry.path()))
      files.push_back(entry.path());
  }
  if (files.empty())
    fail("{}: the folder has no {}", path.string(), domain.has_file_for_each() ? "tasks" : "files");
  std::ranges::sort(files);
  return files;
}

fs::path plan_file_for(fs::path task) { return task.replace_extension(".plan"); }

std::optional<Plan> plan_beside(const Domain& domain, const Problem& problem,
                                const fs::path& task) {
  if (!domain.has_file_for_each()) return std::nullopt;
  for (const fs::path& file : {plan_file_for(task), fs::path(task) += ".plan"}) {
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

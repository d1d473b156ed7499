#pragma once

#include <filesystem>

#include "crtr/domain.h"

// Where instances and their plans lie.
namespace crtr {

/// A file itself, or those in a folder that the domain takes and that are not hidden, in the order
/// of their names. `on_folder` hears of the folders inside. Throws Error if there is no such file.
std::vector<std::filesystem::path> instance_files(
    const Domain& domain, const std::filesystem::path& path,
    const std::function<void(const std::filesystem::path&)>& on_folder);

/// TASK.plan, for TASK.pddl.
std::filesystem::path plan_file_for(std::filesystem::path task);

/// For a domain with a file for each instance: the plan that lies beside `task`, if one does.
/// Throws Error, with the plan's file and line, unless it solves the problem.
std::optional<Plan> plan_beside(const Domain& domain, const Problem& problem,
                                const std::filesystem::path& task);

/// `Domain::judge` on a whole text. A fault, like any Error, starts with its source and line.
Verdict judge_text(const Domain& domain, const Problem& problem, const Text& plan);

}  // namespace crtr

#pragma once

#include <filesystem>

#include "crtr/solver.h"

// Where instances and their plans lie.
namespace crtr {

struct InstanceFile {
  std::filesystem::path path;
  /// Its path from the innermost folder that holds all that was named, which tells it from the
  /// others.
  std::filesystem::path name;
};

enum class Purpose : std::uint8_t { solving, training };

/// A folder stands for the files that the domain takes, in it and in its folders, unless they are
/// hidden. Files to solve come in natural order. Files to train on come as they are named, and in a
/// folder by their bytes, which a run that resumes relies on. Throws Error for a folder with no
/// such file, and rather than train on an inner folder of tests.
std::vector<InstanceFile> instance_files(const Domain& domain,
                                         std::span<const std::filesystem::path> paths,
                                         Purpose purpose);

/// Those of the search, which count the reading of an instance that is a whole file.
struct ReadingLimits {
  std::optional<double> seconds, memory_mb;
};

ReadingLimits reading_limits(const SolverChoices& choices);

/// Throws Error if there is no instance. One that passes a limit is handed over as `unread`.
void read_instances(const Domain& domain, Lines& lines, const ReadingLimits& limits,
                    const OnInstance& on_instance);
/// The same for a file, whose name goes into those of its instances if it is `one_of_several`.
void read_instances(const Domain& domain, const InstanceFile& file, bool one_of_several,
                    const ReadingLimits& limits, const OnInstance& on_instance,
                    const std::function<void()>& on_wait = {});

/// TASK.plan for TASK.pddl, and the whole name with .plan after it where another task might get the
/// same. It is relative, as the file's name is.
std::filesystem::path plan_name_for(const InstanceFile& task);

/// For a domain with a file for each instance: the plan that lies beside `task`, if one does.
/// Throws Error, with the plan's file and line, unless it solves the problem.
std::optional<Plan> plan_beside(const Domain& domain, const Problem& problem,
                                const std::filesystem::path& task);

/// `Domain::judge` on a whole text. A fault, like any Error, starts with its source and line.
Verdict judge_text(const Domain& domain, const Problem& problem, const Text& plan);

}  // namespace crtr

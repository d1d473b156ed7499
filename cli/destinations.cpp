#include "destinations.h"

#include <unistd.h>

#include <set>

#include "analysis/page.h"
#include "console.h"
#include "core/fail.h"
#include "data/formats/files.h"
#include "domain/instance_files.h"
#include "experiments/experiment.h"
#include "io/output_kinds.h"
#include "io/overwrite_guard.h"
#include "pddl/pddl.h"
#include "puzzles/permutation/permutation.h"

namespace crtr::cli {
namespace {

namespace fs = std::filesystem;
using Inputs = std::vector<fs::path>;

/// The files that a domain's rules come from, and then `others`.
Inputs with_rules(std::string_view spec, Inputs others) {
  constexpr std::string_view kPermutations = "perm:";
  if (domain_name(spec) == pddl::kName) others.emplace_back(spec.substr(spec.find(':') + 1));
  if (!spec.starts_with(kPermutations)) return others;
  const fs::path file = perm::file_named(spec.substr(kPermutations.size()));
  others.push_back(file);
  // Kaggle's puzzles take two files, of which the user names either.
  if (file.extension() != ".json") {
    for (const char* name : {"puzzles.csv", "puzzle_info.csv"})
      others.push_back(fs::path(file).replace_filename(name));
  }
  return others;
}

/// A folder stands for the data in it.
Inputs with_data(const DataOptions& data, Inputs others) {
  for (const std::string& path : data.paths)
    std::ranges::copy(data::files_in(path), std::back_inserter(others));
  return others;
}

Inputs files_of(const InstanceOptions& instances) {
  if (instances.paths.empty() && !instances.text) return {"-"};
  return {instances.paths.begin(), instances.paths.end()};
}

/// Under any name.
bool is_input(const fs::path& out, const fs::path& input) {
  std::error_code absent;
  return fs::equivalent(out, input == "-" ? "/dev/stdin" : input, absent);
}

void check_not_input(const fs::path& out, const Inputs& inputs) {
  std::error_code absent;
  if (!fs::is_regular_file(out, absent)) return;
  for (const fs::path& input : inputs) {
    if (is_input(out, input))
      fail("{}: this file is also an input, so it is not replaced", out.string());
  }
}

void settle_file(std::string& out, const Inputs& inputs,
                 void (*check)(const fs::path&) = check_replaceable) {
  if (out.empty()) return;
  if (out == "-") {
    out = "/dev/stdout";
    leave_standard_output_to_a_file();
  }
  check_not_input(out, inputs);
  check(out);
}

void settle_file(std::string& out, const Inputs& inputs, OutputKind kind) {
  settle_file(out, inputs);
  check_same_kind(out, kind);
}

/// Whether all that the file holds is instances of this domain.
bool holds_instances(const fs::path& file, std::string_view spec) {
  const auto domain = make_domain(spec);
  try {
    read_instances(*domain, {file, file}, false, {}, [](const Instance& instance) {
      if (!instance.error.empty()) throw Error(instance.error);
    });
  } catch (const Error&) {
    return false;
  }
  return true;
}

void check_folder(const std::string& out) {
  if (out == "-") fail("--out must name a folder, which standard output is not");
}

void check_not_for_a_terminal(const std::string& out) {
  if (out == "-" && isatty(STDOUT_FILENO) != 0)
    fail("--out -: this file is not text; send standard output to a file or a pipe");
}

/// `write_page` itself spares models and runs, once it knows the names of its files.
void check_page(const fs::path& page, const Inputs& inputs) {
  check_not_input(page, inputs);
  check_replaceable(page);
  check_same_kind(page, OutputKind::report);
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(csv_folder_of(page), absent)) {
    if (entry.path().extension() == ".csv") check_not_input(entry.path(), inputs);
  }
}

void settle_page(std::string& page, const Inputs& inputs) {
  settle_file(page, inputs);
  if (!page.empty()) check_page(page, inputs);
}

}  // namespace

void settle_outputs(VerifyOptions& options) {
  Inputs inputs = files_of(options.instances);
  inputs.emplace_back(options.plans);
  settle_page(options.report, inputs);
}

void settle_outputs(SolveOptions& options) {
  const Inputs inputs = with_rules(options.domain, files_of(options.instances));
  settle_page(options.report, inputs);
  settle_file(options.answers, inputs);
  if (options.plans.empty()) return;
  const std::vector<std::string>& tasks = options.instances.paths;
  const bool has_many = tasks.size() > 1 || (!tasks.empty() && fs::is_directory(tasks[0]));
  if (!has_many && !fs::is_directory(options.plans) && !options.plans.ends_with('/'))
    return settle_file(options.plans, inputs, OutputKind::plan);
  if (fs::exists(options.plans) && !fs::is_directory(options.plans))
    fail("{}: --plans must name a folder for several tasks, and this is a file", options.plans);
  if (options.plans == "-") fail("--plans must name a folder, which standard output is not");
  if (!options.plans.ends_with('/')) options.plans += '/';
}

void settle_outputs(EvalOptions& options) {
  settle_file(options.results, with_rules(options.domain, {options.instances.paths.begin(),
                                                           options.instances.paths.end()}));
}

void settle_outputs(TrainOptions& options) { check_folder(options.out); }

void settle_outputs(DemoOptions& options) {
  check_folder(options.out);
  check_page(fs::path(options.out) / "report.html", {});
}

void settle_outputs(GenerateOptions& options) {
  if (options.trajectories) check_not_for_a_terminal(options.out);
  // Instances go there anyway, and `say` keeps their labels from being obeyed.
  if (options.out == "-" && !options.trajectories) options.out.clear();
  settle_file(options.out, with_rules(options.domain, {}));
  if (options.trajectories || options.out.ends_with(".npz"))
    check_same_kind(options.out, OutputKind::puzzle_trajectories);
  else if (has_content(options.out) && !holds_instances(options.out, options.domain))
    fail("{}: this is not a file of such instances, so it is not replaced; choose another name",
         options.out);
}

void settle_outputs(ImportOptions& options) {
  check_not_for_a_terminal(options.out);
  settle_file(options.out, with_rules(options.domain, {options.weights}), check_not_of_a_run);
  check_same_kind(options.out, OutputKind::model);
}

void settle_outputs(EmbedOptions& options) {
  settle_file(options.out, with_data(options.data, {options.model}), OutputKind::embeddings);
}

void settle_outputs(ProgressOptions& options) {
  const Inputs inputs = with_data(options.data, {options.model});
  std::set<fs::path> places;
  for (std::string* out : {&options.out, &options.episodes, &options.report, &options.keep}) {
    settle_file(*out, inputs);
    std::error_code unknown;
    if (!out->empty() && *out != "/dev/null" &&
        !places.insert(fs::weakly_canonical(fs::absolute(*out), unknown)).second)
      fail("{}: two outputs would go there; give each a name of its own", *out);
  }
  check_same_kind(options.out, OutputKind::table_of_steps);
  check_same_kind(options.episodes, OutputKind::table_of_episodes);
  check_same_kind(options.keep, OutputKind::list_of_episodes);
  if (!options.report.empty()) check_page(options.report, inputs);
}

void settle_outputs(ReportOptions& options) { settle_file(options.out, {}, OutputKind::report); }

void settle_outputs(ReproduceOptions& options) {
  check_folder(options.out);
  if (options.experiment.empty()) return;
  const Experiment experiment = Experiment::load(options.experiment);
  Inputs inputs = with_data(options.data, {options.experiment, options.recipe.value_or("")});
  for (const std::string& spec : experiment.domains) inputs = with_rules(spec, std::move(inputs));
  check_page(fs::path(options.out) / (experiment.name + ".html"), inputs);
}

}  // namespace crtr::cli

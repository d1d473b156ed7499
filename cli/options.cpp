#include "options.h"

#include "catalog/registry.h"
#include "crtr/recipe.h"
#include "option_values.h"
#include "text/csv.h"
#include "text/strings.h"

namespace crtr::cli {
namespace {

constexpr const char* kDomainHelp =
    "sokoban, cube, npuzzle, lightsout, digitjumper, jobshop, tsp, perm:FILE or DOMAIN.pddl, with "
    "any parameters: npuzzle:size=5";
constexpr const char* kDataHelp =
    "Trajectories: LeRobot, Minari, HDF5, Zarr, Parquet, npy, npz, CSV or a folder; may be "
    "repeated";

CLI::Option* add_domain(CLI::App& command, std::string& domain, const char* help) {
  return add_value(command, "DOMAIN", "DOMAIN", help, [&domain](const std::string& value) {
    domain = full_spec(not_empty("DOMAIN", value));
  });
}

void add_threads(CLI::App& command, int& threads) {
  add_whole(command, "--threads", threads, "Default: all cores", 1, 1024);
}

void add_json(CLI::App& command, bool& json) { command.add_flag("--json", json, "Print JSON"); }

void add_report(CLI::App& command, std::string& report) {
  add_text(command, "--report", "FILE", report,
           "jobshop and tsp: also draw each schedule or tour on this HTML page");
}

template <class Count>
CLI::Option* add_count(CLI::App& command, const char* name, Count& count, const char* help) {
  return add_whole(command, name, count, help, 1, 1'000'000'000);
}

/// Text in a domain's notation, which is the judge of whether it may be empty.
CLI::Option* add_written(CLI::App& command, const char* name, std::optional<std::string>& text,
                         const char* help) {
  return add_value(command, name, "TEXT", help,
                   [&text](const std::string& value) { text = value; });
}

void add_instances(CLI::App& command, InstanceOptions& options) {
  auto* file = add_texts(command, "FILE", "FILE", options.paths,
                         "Files or folders of instances; - or nothing for standard input")
                   ->expected(0, -1)
                   ->allow_extra_args();
  add_written(command, "--instance", options.text, "One instance, written out")->excludes(file);
  add_count(command, "--limit", options.limit, "Take only this many instances, from the start");
}

/// Names with commas between them, and in quotes if they hold one. It may be repeated.
CLI::Option* add_names(CLI::App& command, const char* name, std::vector<std::string>& names,
                       const char* help) {
  const auto take = [name, &names](const std::string& value) {
    for (const std::string& each : split_fields(value, ',')) names.push_back(not_empty(name, each));
  };
  return add_value(command, name, "A,B", help, take)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

CLI::Option* add_data(CLI::App& command, DataOptions& options, const char* help = kDataHelp) {
  auto* data = add_texts(command, "--data", "PATH", options.paths, help);
  DataChoices& choices = options.choices;
  for (CLI::Option* choice :
       {add_names(command, "--keys", choices.keys,
                  "The arrays, groups or columns that are features; state[0:7] is part of one"),
        add_names(command, "--ignore", choices.ignore, "Those that are not"),
        add_names(command, "--episode-column", choices.episode_columns,
                  "What tells episodes apart, or none if each file is one"),
        add_text(command, "--time-column", "A", choices.time_column,
                 "What orders the steps, or none to keep the file's order"),
        add_text(command, "--axes", "NAME", choices.axes,
                 "What an array's first axes count: episodes,steps or steps,envs or steps"),
        add_names(
            command, "--assume", choices.assume,
            "What the files cannot settle, as an error suggests: resets, no-padding and others"),
        add_number(command, "--fps", choices.fps,
                   "Resample the episodes to this many steps a second"),
        add_names(
            command, "--cameras", choices.cameras,
            "Those of a LeRobot set whose videos are read, or none for its states; default all"),
        add_text(command, "--vision", "NAME", choices.vision,
                 "The network that embeds them, on Hugging Face's hub or in a folder; default "
                 "facebook/dinov2-small")})
    choice->needs(data);
  return data;
}

void add_solver(CLI::App& command, SolverOptions& options) {
  add_text(command, "--model", "MODEL", options.model,
           "A model, a run's folder, a shipped model's name, random, or none for no learning");
  add_text(command, "--search", "NAME", options.search,
           "bestfs, greedy, astar, beam, lazy, anytime, stages or ends; default: the model's");
  add_number(command, "--budget", options.budget, "Most nodes per instance");
  add_number(command, "--top-k", options.top_k, "Keep only this many of a node's best children");
  add_number(command, "--weight", options.weight, "A*: moves made + this * moves estimated");
  add_number(command, "--width", options.width, "Nodes per round of A* or beam search");
  add_text(command, "--greedy-rule", "NAME", options.greedy_rule,
           "unvisited, or stop at the first repeat");
  add_number(command, "--seconds", options.seconds, "Time limit per instance");
  add_number(command, "--memory", options.memory, "Memory cap per instance, in MB; default 4096");
  add_number(command, "--shorten", options.shorten,
             "States the plan shortener may visit; 0 for none");
  add_text(command, "--precision", "NAME", options.precision,
           "fp32, bf16 or int8; default: the model's");
  add_text(command, "--device", "NAME", options.device,
           "cpu; or cuda or torch-cpu, to score in LibTorch");
  add_number(command, "--seed", options.seed, "For generated instances and --model random");
  add_threads(command, options.threads);
}

template <class Options>
void add_training(CLI::App& command, Options& options) {
  auto* minutes = add_number(command, "--minutes", options.minutes, "Training time");
  add_count(command, "--steps", options.steps, "Training steps; the run then repeats exactly")
      ->excludes(minutes);
  add_text(command, "--recipe", "NAME", options.recipe,
           "fast (train's default), best, small, compact (reproduce's), paper, authors, self, "
           "walks, progress (the default for --data) or a TOML file");
  add_texts(command, "--set", "KEY=VALUE", options.settings, "Change a setting; may be repeated");
  add_text(command, "--device", "NAME", options.device, "cpu or cuda");
  add_threads(command, options.threads);
}

}  // namespace

void define(CLI::App& command, SolveOptions& options) {
  add_domain(command, options.domain, kDomainHelp)->required();
  add_instances(command, options.instances);
  add_solver(command, options.solver);
  add_text(command, "--goal", "TEXT", options.goal,
           "Another state to reach, written as an instance is");
  command.add_flag("--improve", options.improve, "Spend --seconds on a cheaper plan");
  add_text(command, "--plans", "PATH", options.plans,
           "PDDL: also write the plan to this file, or each to TASK.plan in this folder");
  add_text(command, "--answers", "FILE", options.answers,
           "Also write Kaggle's id,moves to this file");
  add_report(command, options.report);
  add_json(command, options.json);
  add_text(command, "--format", "NAME", options.format,
           "PDDL: with popf, print the plan as ROSPlan and PlanSys2 read it")
      ->excludes("--json");
}

void define(CLI::App& command, EvalOptions& options) {
  add_domain(command, options.domain, "Default: the model's");
  auto* file = add_texts(command, "--instances", "PATH", options.instances.paths,
                         "A file or folder of instances; may be repeated");
  auto* count = add_count(command, "--count", options.count, "Instances to generate; default 100")
                    ->excludes(file);
  auto* data = add_data(command, options.data)->excludes(file, count);
  add_text(command, "--results", "FILE", options.results,
           "Also write each result to this file at once, as solve --json would")
      ->excludes(data);
  command.add_flag("--all-episodes", options.all_episodes,
                   "With --data, include those it trained on");
  add_count(command, "--limit", options.instances.limit,
            "Take only this many instances, from the start");
  add_solver(command, options.solver);
  add_json(command, options.json);
}

void define(CLI::App& command, TrainOptions& options) {
  auto* domain = add_domain(command, options.domain, kDomainHelp);
  auto* data = add_data(command, options.data)->excludes(domain);
  add_text(command, "--out", "FOLDER", options.out, "The run's folder")->required();
  add_names(command, "--good", options.good, "The ids of episodes that are known to be good")
      ->needs(data);
  add_names(command, "--bad", options.bad, "Likewise those that are known to be bad")->needs(data);
  add_texts(command, "--instances", "PATH", options.instances,
            "A file or folder of instances to teach itself on; may be repeated")
      ->needs(domain);
  add_text(command, "--teacher", "NAME", options.teacher,
           "domain learns from its demonstrations, self from its own searches, and rules from a "
           "method that it works out");
  add_text(command, "--from", "MODEL", options.from, "Go on from this model's weights");
  add_text(command, "--learner", "NAME", options.learner,
           "crtr, crl, supervised, deepcubea, policy or random");
  add_number(command, "--seed", options.seed, "Default 0");
  add_training(command, options);
  auto* resume =
      command.add_flag("--resume", options.resume, "Continue from the folder's checkpoint");
  command.add_flag("--overwrite", options.overwrite, "Replace the run in the folder")
      ->excludes(resume);
  command.footer(command.get_footer() +
                 "\n\nSettings, with the values they have before a recipe:\n" + Recipe::help());
}

void define(CLI::App& command, DemoOptions& options) {
  add_text(command, "--out", "FOLDER", options.out,
           "Where the runs and the report go; default runs/demo");
  add_number(command, "--minutes", options.minutes,
             "Training time for the three models together; default 4");
  add_threads(command, options.threads);
}

void define(CLI::App& command, GenerateOptions& options) {
  add_domain(command, options.domain, kDomainHelp)->required();
  add_count(command, "--count", options.count, "How many; default 10");
  add_number(command, "--seed", options.seed, "Default 0");
  auto* out = add_text(command, "--out", "FILE", options.out,
                       "A file, or - for standard output; a name ending in .npz gets trajectories");
  command.add_flag("--trajectories", options.trajectories, "Write trajectories for train --data")
      ->needs(out);
}

void define(CLI::App& command, VerifyOptions& options) {
  add_domain(command, options.domain, kDomainHelp)->required();
  add_instances(command, options.instances);
  auto* plans = add_text(
      command, "--plans", "FILE", options.plans,
      "A plan a line, the output of solve --json, Kaggle's id,moves, a TSPLIB tour, or a PDDL "
      "plan or a folder of them; by default the last FILE");
  add_written(command, "--moves", options.moves, "One plan, written out")->excludes(plans);
  add_text(command, "--goal", "TEXT", options.goal,
           "The state that the plans reach, as given to solve");
  add_report(command, options.report);
  add_json(command, options.json);
}

void define(CLI::App& command, ImportOptions& options) {
  add_domain(command, options.domain, kDomainHelp)->required();
  add_text(command, "WEIGHTS", "WEIGHTS", options.weights, "A state dict saved as safetensors")
      ->required();
  add_text(command, "--out", "FILE", options.out, "The model to write")->required();
  add_text(command, "--distance", "NAME", options.distance,
           "dot, l2, squared_l2 or l1; default: the paper's");
  add_text(command, "--learner", "NAME", options.learner, "crtr or crl, for the model's label");
  command.add_flag("--overwrite", options.overwrite, "Replace another model of that name");
}

void define(CLI::App& command, InfoOptions& options) {
  add_text(command, "MODEL", "MODEL", options.model, "A model, or a run's folder");
  add_data(command, options.data,
           "Show how these trajectories are read; with MODEL, how it reads them");
  add_json(command, options.json);
}

void define(CLI::App& command, EmbedOptions& options) {
  add_text(command, "--model", "MODEL", options.model, "A model, or a run's folder")->required();
  add_data(command, options.data)->required();
  add_text(command, "--out", "FILE", options.out,
           "A .csv or .npz file, or - for CSV on standard output")
      ->required();
}

void define(CLI::App& command, ProgressOptions& options) {
  add_text(command, "--model", "MODEL", options.model, "A model, or a run's folder")->required();
  add_data(command, options.data)->required();
  auto* out = add_text(command, "--out", "FILE", options.out,
                       "A row for each step: .csv, .parquet, or - for CSV on standard output");
  add_text(command, "--episodes", "FILE", options.episodes, "Likewise a row for each episode");
  add_text(command, "--report", "FILE", options.report, "An HTML page with every episode's curve");
  add_text(command, "--keep", "FILE", options.keep,
           "The ids of the episodes that are not doubtful, for LeRobot's --dataset.episodes");
  add_text(command, "--task", "NAME", options.task,
           "Judge every episode as one of this task, whatever its file says");
  command
      .add_flag("--lerobot", options.lerobot,
                "Add the columns that LeRobot's weighted training reads")
      ->needs(out);
  add_whole(command, "--worst", options.worst, "How many of the worst episodes to list; default 10",
            0, 1'000'000'000);
  add_json(command, options.json);
}

void define(CLI::App& command, ReportOptions& options) {
  add_texts(command, "RUN", "RUN", options.runs, "Folders that train wrote")
      ->expected(1, -1)
      ->allow_extra_args()
      ->required();
  add_text(command, "--out", "FILE", options.out,
           "Default report.html; the CSV files go in a folder beside it");
  add_count(command, "--count", options.count, "Generated instances per run; default 100");
  add_number(command, "--budget", options.budget, "Most nodes per instance; default 1000");
  add_threads(command, options.threads);
}

void define(CLI::App& command, ReproduceOptions& options) {
  add_text(command, "EXPERIMENT", "EXPERIMENT", options.experiment,
           "A name or a TOML file; none lists the names");
  add_text(command, "--out", "FOLDER", options.out,
           "Default runs/reproduce; finished runs there are reused");
  add_count(command, "--seeds", options.seeds, "Runs of each variant; default 1");
  add_training(command, options);
  add_texts(command, "--only", "DOMAIN", options.only, "Run only this domain");
  add_data(command, options.data, "Trajectories for the robot experiment");
  add_count(command, "--count", options.count, "Test instances per run; default: the experiment's");
  add_number(command, "--budget", options.budget,
             "Most nodes per instance; default: the experiment's");
}

}  // namespace crtr::cli

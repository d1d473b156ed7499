#include <CLI/CLI.hpp>
#include <chrono>
#include <csignal>
#include <functional>
#include <thread>

#include "cluster.h"
#include "commands.h"
#include "console.h"
#include "core/fail.h"
#include "crtr/recipe.h"
#include "signals.h"

namespace crtr::cli {
namespace {

constexpr const char* kDomainHelp =
    "sokoban, cube, npuzzle, lightsout, digitjumper or perm:FILE, with any parameters: "
    "npuzzle:size=5";
constexpr const char* kDataHelp = "Trajectories: D4RL HDF5, a Minari folder, npy, npz or CSV";

void add_threads(CLI::App& command, int& threads) {
  command.add_option("--threads", threads, "Default: all cores")->check(CLI::Range(1, 1024));
}

void add_json(CLI::App& command, bool& json) { command.add_flag("--json", json, "Print JSON"); }

template <class Count>
CLI::Option* add_count(CLI::App& command, const char* name, Count& count, const char* help) {
  return command.add_option(name, count, help)->check(CLI::Range(1, 1'000'000'000));
}

void add_instances(CLI::App& command, InstanceOptions& options) {
  auto* file =
      command.add_option("FILE", options.file, "Instances; - or nothing for standard input");
  command.add_option("--instance", options.text, "One instance, written out")->excludes(file);
  add_count(command, "--limit", options.limit, "Take only the first N instances");
}

void add_solver(CLI::App& command, SolverOptions& options) {
  command.add_option("--model", options.model,
                     "A model, a run's folder, a shipped model's name, or random");
  command.add_option("--search", options.search,
                     "bestfs, greedy, astar or beam; default: the model's");
  command.add_option("--budget", options.budget, "Most nodes per instance");
  command.add_option("--top-k", options.top_k, "Keep only the best K children of a node");
  command.add_option("--weight", options.weight, "A*: moves made + W * moves estimated");
  command.add_option("--width", options.width, "Nodes per round of A* or beam search");
  command.add_option("--greedy-rule", options.greedy_rule,
                     "unvisited, or stop at the first repeat");
  command.add_option("--seconds", options.seconds, "Time limit per instance");
  command.add_option("--memory", options.memory, "Memory cap per instance, in MB; default 4096");
  command.add_option("--shorten", options.shorten,
                     "States the plan shortener may visit; 0 for none");
  command.add_option("--precision", options.precision, "fp32 or int8; default: the model's");
  command.add_option("--device", options.device, "cpu; or cuda or torch-cpu, to score in LibTorch");
  command.add_option("--seed", options.seed, "For generated instances and --model random");
  add_threads(command, options.threads);
}

template <class Options>
void add_training(CLI::App& command, Options& options) {
  auto* minutes = command.add_option("--minutes", options.minutes, "Training time");
  add_count(command, "--steps", options.steps, "Training steps; the run then repeats exactly")
      ->excludes(minutes);
  command.add_option("--recipe", options.recipe,
                     "fast (train's default), best, small (reproduce's), paper or a TOML file");
  command.add_option("--set", options.settings, "key=value, to change a setting")
      ->allow_extra_args(false);
  command.add_option("--device", options.device, "cpu or cuda");
  add_threads(command, options.threads);
}

void define(CLI::App& command, SolveOptions& options) {
  command.add_option("DOMAIN", options.domain, kDomainHelp)->required();
  add_instances(command, options.instances);
  add_solver(command, options.solver);
  command.add_option("--goal", options.goal, "Another state to reach, written as an instance is");
  command.add_option("--answers", options.answers, "Also write Kaggle's id,moves to this file");
  add_json(command, options.json);
}

void define(CLI::App& command, EvalOptions& options) {
  command.add_option("DOMAIN", options.domain, "Default: the model's");
  auto* file = command.add_option("--instances", options.instances.file, "A file of instances");
  auto* count = add_count(command, "--count", options.count, "Instances to generate; default 100")
                    ->excludes(file);
  auto* data = command.add_option("--data", options.data, kDataHelp)->excludes(file, count);
  command
      .add_option("--results", options.results,
                  "Also write each result to this file at once, as solve --json would")
      ->excludes(data);
  command.add_flag("--all-episodes", options.all_episodes,
                   "With --data, include those it trained on");
  add_count(command, "--limit", options.instances.limit, "Take only the first N instances");
  add_solver(command, options.solver);
  add_json(command, options.json);
}

void define(CLI::App& command, TrainOptions& options) {
  auto* domain = command.add_option("DOMAIN", options.domain, kDomainHelp);
  command.add_option("--data", options.data, kDataHelp)->excludes(domain);
  command.add_option("--out", options.out, "The run's folder")->required();
  command.add_option("--learner", options.learner,
                     "crtr, crl, supervised, deepcubea, policy or random");
  command.add_option("--seed", options.seed, "Default 0");
  add_training(command, options);
  auto* resume =
      command.add_flag("--resume", options.resume, "Continue from the folder's checkpoint");
  command.add_flag("--overwrite", options.overwrite, "Replace the run in the folder")
      ->excludes(resume);
  command.footer(command.get_footer() +
                 "\n\nSettings, with the values they have before a recipe:\n" + Recipe::help());
}

void define(CLI::App& command, DemoOptions& options) {
  command.add_option("--out", options.out, "Where the runs and the report go; default runs/demo");
  command.add_option("--minutes", options.minutes,
                     "Training time for the three models together; default 4");
  add_threads(command, options.threads);
}

void define(CLI::App& command, GenerateOptions& options) {
  command.add_option("DOMAIN", options.domain, kDomainHelp)->required();
  add_count(command, "--count", options.count, "How many; default 10");
  command.add_option("--seed", options.seed, "Default 0");
  auto* out =
      command.add_option("--out", options.out, "A file; a name ending in .npz gets trajectories");
  command.add_flag("--trajectories", options.trajectories, "Write trajectories for train --data")
      ->needs(out);
}

void define(CLI::App& command, VerifyOptions& options) {
  command.add_option("DOMAIN", options.domain, kDomainHelp)->required();
  add_instances(command, options.instances);
  auto* plans =
      command.add_option("PLANS,--plans", options.plans,
                         "A plan a line, the output of solve --json, or Kaggle's id,moves");
  command.add_option("--moves", options.moves, "One plan, written out")->excludes(plans);
  command.add_option("--goal", options.goal, "The state that the plans reach, as given to solve");
  add_json(command, options.json);
}

void define(CLI::App& command, ImportOptions& options) {
  command.add_option("DOMAIN", options.domain, kDomainHelp)->required();
  command.add_option("WEIGHTS", options.weights, "A state dict saved as safetensors")->required();
  command.add_option("--out", options.out, "The model to write")->required();
  command.add_option("--distance", options.distance,
                     "dot, l2, squared_l2 or l1; default: the paper's");
  command.add_option("--learner", options.learner, "crtr or crl, for the model's label");
}

void define(CLI::App& command, InfoOptions& options) {
  command.add_option("MODEL", options.model, "A model, or a run's folder")->required();
  add_json(command, options.json);
}

void define(CLI::App& command, EmbedOptions& options) {
  command.add_option("--model", options.model, "A model, or a run's folder")->required();
  command.add_option("--data", options.data, kDataHelp)->required();
  command.add_option("--out", options.out, "A .csv or .npz file")->required();
}

void define(CLI::App& command, ReportOptions& options) {
  command.add_option("RUN", options.runs, "Folders that train wrote")->required();
  command.add_option("--out", options.out,
                     "Default report.html; the CSV files go in a folder beside it");
  add_count(command, "--count", options.count, "Generated instances per run; default 100");
  command.add_option("--budget", options.budget, "Most nodes per instance; default 1000");
  add_threads(command, options.threads);
}

void define(CLI::App& command, ReproduceOptions& options) {
  command.add_option("EXPERIMENT", options.experiment,
                     "A name or a TOML file; none lists the names");
  command.add_option("--out", options.out,
                     "Default runs/reproduce; finished runs there are reused");
  add_count(command, "--seeds", options.seeds, "Runs of each variant; default 1");
  add_training(command, options);
  command.add_option("--only", options.only, "Run only this domain")->allow_extra_args(false);
  command.add_option("--data", options.data, "Trajectories for the robot experiment")
      ->allow_extra_args(false);
  add_count(command, "--count", options.count, "Test instances per run; default: the experiment's");
  command.add_option("--budget", options.budget,
                     "Most nodes per instance; default: the experiment's");
}

void refuse_unknown_options(const CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  for (const std::string& word : command.remaining()) {
    if (word.size() > 2 && word.starts_with("--"))
      find_choice("option", word.substr(0, word.find('=')),
                  std::vector<std::string_view>(names.begin(), names.end()));
  }
}

/// Help footers hold examples and tables, which must not be reflowed.
class VerbatimFooter : public CLI::Formatter {
 public:
  VerbatimFooter() { enable_footer_formatting(false); }
};

class Program {
 public:
  Program() {
    app_.formatter(std::make_shared<VerbatimFooter>());
    app_.set_version_flag("--version", "crtr " CRTR_VERSION);
    app_.require_subcommand(1);
    add("demo", run_demo, "Train CRL and CRTR on Sokoban, and compare them", "");
    add("train", run_train, "Learn a distance from a domain or from trajectories",
        "npuzzle --minutes 5 --out runs/npuzzle");
    add("solve", run_solve, "Find plans", R"(cube --instance "R U F2 D")");
    add("eval", run_eval, "Measure solve rate and Spearman correlation",
        "--model runs/npuzzle --count 1000 --budget 500");
    add("embed", run_embed, "Write each step's embedding and distance to its episode's end",
        "--model runs/door --data door.hdf5 --out door.csv");
    add("generate", run_generate, "Make instances or trajectories",
        "sokoban:size=12,boxes=3 --count 5");
    add("verify", run_verify, "Replay plans through the rules",
        R"(cube --instance "R U" --moves "U' R'")");
    add("import", run_import, "Convert a network trained by the paper's code",
        "sokoban crtr.safetensors --out model.safetensors");
    add("info", run_info, "Describe a model", "runs/npuzzle --json");
    add("report", run_report, "Write an HTML report on runs", "runs/demo/crl runs/demo/crtr");
    add("reproduce", run_reproduce, "Run one of the paper's experiments",
        "repetition --minutes 2 --seeds 3");
  }

  int run(int count, char** arguments) {
    if (count > 1 && arguments[1][0] != '-') find_choice("command", arguments[1], names_);
    try {
      app_.parse(count, arguments);
    } catch (const CLI::Success& request) {
      return cluster().leads() ? app_.exit(request) : 0;
    } catch (const CLI::ParseError& error) {
      for (const CLI::App* command : app_.get_subcommands()) refuse_unknown_options(*command);
      fail("{}; see --help", error.what());
    }
    const std::string& name = app_.get_subcommands()[0]->get_name();
    const bool shared = name == "train" || name == "solve" || name == "eval" || name == "reproduce";
    return shared || cluster().leads() ? chosen_() : 0;
  }

 private:
  template <class Options>
  void add(const char* name, int (*action)(const Options&), const char* summary,
           const char* example) {
    const auto options = std::make_shared<Options>();
    CLI::App& command = *app_.add_subcommand(name, summary);
    command.footer(fmt::format("Example:\n  crtr {} {}", name, example));
    command.callback(
        [this, action, options] { chosen_ = [action, options] { return action(*options); }; });
    define(command, *options);
    names_.emplace_back(name);
  }

  CLI::App app_{"Learns a distance from example trajectories, and plans with it.", "crtr"};
  std::vector<std::string_view> names_;
  std::function<int()> chosen_;
};

/// Most faults and signals strike every rank. The leader gets time to end the job, so that it is
/// heard, and heard alone.
void defer_to_leader() {
  if (!cluster().leads()) std::this_thread::sleep_for(std::chrono::seconds(2));
}

int give_up(std::string_view cause) {
  defer_to_leader();
  if (!cluster().leads()) std::fprintf(stderr, "rank %d: ", cluster().rank());
  complain(cause);
  cluster().abort(kBadInput);
  return kBadInput;
}

int run_program(int count, char** arguments) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error with a cause.
  try {
    join_cluster();
    const int status = Program().run(count, arguments);
    cluster().leave();
    return status;
  } catch (const Interrupted&) {
    defer_to_leader();
    cluster().abort(interrupted_status());
    return interrupted_status();
  } catch (const std::bad_alloc&) {
    return give_up("out of memory");
  } catch (const std::exception& error) {
    return give_up(error.what());
  }
}

}  // namespace
}  // namespace crtr::cli

int main(int count, char** arguments) { return crtr::cli::run_program(count, arguments); }

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <csignal>
#include <functional>
#include <set>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cluster.h"
#include "commands.h"
#include "console.h"
#include "core/fail.h"
#include "crtr/choice.h"
#include "destinations.h"
#include "options.h"
#include "pythons_torch.h"
#include "signals.h"

namespace crtr::cli {
namespace {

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

/// Says what an option takes in words, where CLI11 would show its type and its checks.
class PlainHelp : public CLI::Formatter {
 public:
  // Footers hold examples and tables, which must not be reflowed.
  PlainHelp() { enable_footer_formatting(false); }

  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string word = option->get_type_name();
    return option->nonpositional() && !word.empty() ? " " + word : "";
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    std::set<std::string> excluded;
    for (const CLI::Option* other : option->get_excludes()) excluded.insert(other->get_name());
    std::string text = option->get_description();
    if (option->get_required() && option->nonpositional()) text += "; required";
    for (const CLI::Option* other : option->get_needs()) text += "; needs " + other->get_name();
    if (!excluded.empty()) text += fmt::format("; not with {}", fmt::join(excluded, " or "));
    return text;
  }
};

class Program {
 public:
  Program() {
    app_.formatter(std::make_shared<PlainHelp>());
    app_.set_version_flag("--version", "crtr " CRTR_VERSION);
    app_.require_subcommand(1);
    add("demo", run_demo, "Train CRL and CRTR on Sokoban, and compare them", "");
    add("train", run_train, "Learn a distance from a domain or from trajectories",
        "npuzzle --minutes 5 --out runs/npuzzle");
    add("solve", run_solve, "Find plans", R"(cube --instance "R U F2 D")");
    add("eval", run_eval, "Measure solve rate and Spearman correlation",
        "--model runs/npuzzle --count 1000 --budget 500");
    add("progress", run_progress, "Measure progress in recorded episodes, and find the bad ones",
        "--model runs/door --data door.hdf5 --out steps.csv --episodes episodes.csv");
    add("embed", run_embed, "Write each step's embedding and distance to its episode's end",
        "--model runs/door --data door.hdf5 --out door.csv");
    add("generate", run_generate, "Make instances or trajectories",
        "sokoban:size=12,boxes=3 --count 5");
    add("verify", run_verify, "Replay plans through the rules",
        R"(cube --instance "R U" --moves "U' R'")");
    add("import", run_import, "Convert a network trained by the paper's code",
        "sokoban crtr.safetensors --out model.safetensors");
    add("info", run_info, "Describe a model, or how trajectories are read", "runs/npuzzle --json");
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
    command.callback([this, action, options] {
      chosen_ = [action, options] {
        settle_outputs(*options);
        return action(*options);
      };
    });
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
  flush_notes();
  cluster().abort(kBadInput);
  return kBadInput;
}

int run_program(int count, char** arguments) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error with a cause.
  try {
    borrow_pythons_torch();
    join_cluster();
    const int status = Program().run(count, arguments);
    flush_notes();
    cluster().leave();
    return status;
  } catch (const Interrupted&) {
    defer_to_leader();
    flush_notes();
    cluster().abort(interrupted_status());
    return interrupted_status();
  } catch (const std::bad_alloc&) {
    return give_up("out of memory");
  } catch (const Error& error) {
    return give_up(error.what());
  } catch (const std::exception& error) {
    // A library's message may go on with a trace of its stack.
    const std::string_view message = error.what();
    return give_up(message.substr(0, message.find('\n')));
  }
}

}  // namespace
}  // namespace crtr::cli

int main(int count, char** arguments) {
#ifdef __GLIBC__
  // Each instance's tables would otherwise go back to the kernel, and be faulted in again.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
  return crtr::cli::run_program(count, arguments);
}

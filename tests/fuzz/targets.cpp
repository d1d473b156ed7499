#include "targets.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "../../cli/answers.h"
#include "checks.h"
#include "core/watch.h"
#include "crtr/data.h"
#include "crtr/error.h"
#include "crtr/estimator.h"
#include "crtr/recipe.h"
#include "crtr/search.h"
#include "data/formats/zip_file.h"
#include "experiments/experiment.h"
#include "model/model_file.h"
#include "text/decoder.h"
#include "text/strings.h"

namespace crtr::fuzz {
namespace {

/// Parts the files of a target that takes several.
constexpr std::string_view kNextFile = "\f";

class Folder {
 public:
  Folder() { std::filesystem::create_directories(path_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string file(const char* name, std::string_view bytes) const {
    std::filesystem::remove(path_ / name);
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("crtr-fuzz-" + std::to_string(getpid()));
};

std::string file_of(const char* name, std::string_view bytes) {
  static const Folder folder;
  return folder.file(name, bytes);
}

void text(std::string_view bytes) {
  const std::string whole = to_plain_utf8(bytes);
  require(to_plain_utf8(whole) == whole, "plain UTF-8 is left as it is");
  const Text decoded = Text::decode("text", bytes);
  Lines lines(file_of("text", bytes));
  for (const std::string& line : decoded.lines)
    require(lines.take() == line, "a file has the lines of its bytes");
  require(!lines.take(), "a file has no more lines than its bytes");
}

void use(const Domain& domain, const Problem& problem) {
  const Layout layout = domain.layout(problem);
  std::vector<Cell> cells(layout.size());
  domain.encode(problem, problem.start, cells);
  require(std::ranges::max(cells) < layout.categories, "cells fit their layout");
  domain.encode_goal(problem, cells);
  domain.why_unsolvable(problem);
  domain.is_goal(problem, problem.start);
  domain.draw(problem, problem.start);
  State child = problem.start;
  for (int move = 0; move < std::min(domain.move_count(problem), 20); ++move)
    domain.apply(problem, problem.start, move, child);
}

void read_instances(const Domain& domain, std::string_view bytes) {
  for (const Instance& instance : domain.parse(Text::decode("file", bytes))) {
    if (instance.error.empty()) use(domain, instance.problem);
    require(instance.error.empty() || instance.error.starts_with("file:"), "errors name the file");
  }
}

void sokoban(std::string_view bytes) {
  static const auto domain = make_domain("sokoban");
  read_instances(*domain, bytes);
}

void cube(std::string_view bytes) {
  static const auto domain = make_domain("cube");
  read_instances(*domain, bytes);
}

void grids(std::string_view bytes) {
  static const std::array domains{make_domain("npuzzle"), make_domain("lightsout"),
                                  make_domain("digitjumper:size=3x4")};
  for (const auto& domain : domains) read_instances(*domain, bytes);
}

const std::shared_ptr<const Domain>& small_permutation_puzzle() {
  static const auto domain = make_domain(
      "perm:" + file_of("small.json", R"({"actions": [[1,2,0,3], [0,1,3,2]], "names": ["a", "b'"],
                                          "goal": ["A", "A", "1", "2"]})"));
  return domain;
}

void labels(std::string_view bytes) { read_instances(*small_permutation_puzzle(), bytes); }

void plans(std::string_view bytes) {
  static const auto cases = [] {
    std::vector<std::pair<std::shared_ptr<const Domain>, Problem>> all;
    for (const std::string_view name : domain_names())
      all.emplace_back(make_domain(name), Problem{});
    all.emplace_back(small_permutation_puzzle(), Problem{});
    for (auto& [domain, problem] : all) problem = generate_problem(*domain, 0, 0);
    return all;
  }();
  Text lines = Text::decode("file", bytes);
  cli::match_answers(lines, {{"0"}, {"1"}});
  for (const auto& [domain, problem] : cases) {
    for (const std::string& line :
         std::span(lines.lines).first(std::min<std::size_t>(lines.lines.size(), 3)))
      accepts([&] { domain->judge(problem, line); });
  }
}

std::shared_ptr<const Domain> use_puzzle(const std::string& file) {
  auto domain = make_domain("perm:" + file + ",walk=3");
  Rng rng(0);
  const auto [problem, plan] = domain->demonstrate(rng);
  use(*domain, problem);
  require(domain->is_goal(problem, end_of(*domain, problem, plan)), "a walk back is a plan");
  const Model model{.domain = domain->spec(), .rules = domain->rules()};
  require(accepts([&] { domain_of(model); }), "a model's rules read back");
  return domain;
}

/// Serves JSON and GAP, which the content tells apart; their corpora differ.
void puzzle(std::string_view bytes) { use_puzzle(file_of("puzzle", bytes)); }

/// A definition of ksolve's or a KPuzzle, and then its scrambles.
void pieces(std::string_view bytes) {
  const std::size_t end = std::min(bytes.find(kNextFile), bytes.size());
  read_instances(*use_puzzle(file_of("puzzle", bytes.substr(0, end))),
                 bytes.substr(std::min(end + 1, bytes.size())));
}

void kaggle(std::string_view bytes) {
  const std::size_t end = std::min(bytes.find(kNextFile), bytes.size());
  const std::string_view rows = bytes.substr(std::min(end + 1, bytes.size()));
  file_of("puzzles.csv", rows);
  read_instances(*use_puzzle(file_of("puzzle_info.csv", bytes.substr(0, end))), rows);
}

void use_data(const std::string& file) {
  const Trajectories all = open_data({.paths = {file}}).load();
  require(all.count() > 0 && all.starts.back() == all.steps.count(), "episodes cover the steps");
  require(std::ranges::all_of(all.steps.values, [](float value) { return std::isfinite(value); }),
          "values are finite");
}

/// Serves npy and CSV likewise. HDF5's parser is not ours.
void data(std::string_view bytes) {
  if (!bytes.starts_with("\x89HDF")) use_data(file_of("data", bytes));
}

/// Takes an archive, or since few changes get past its CRCs, members: each a name, a line end and
/// its content. Serves Zarr too.
void npz(std::string_view bytes) {
  if (bytes.starts_with("PK")) return data(bytes);
  std::deque<Spool> bodies;
  std::vector<crtr::data::ZipEntry> entries;
  for (const std::string_view member : split(bytes, kNextFile)) {
    const std::size_t end = std::min(member.find('\n'), member.size() - 1);
    entries.push_back({std::string(member.substr(0, end)), std::string(member.substr(end + 1)),
                       &bodies.emplace_back()});
  }
  const std::string file = file_of("data.npz", "");
  crtr::data::write_zip(file, entries);
  use_data(file);
}

void use_model(const Model& model) {
  Estimator estimator(model);
  Observations input{model.architecture.input};
  const std::size_t size = input.layout.size() * model.architecture.planes();
  input.layout.categorical() ? input.cells.resize(size) : input.values.resize(size);
  model.calibration.to_moves(estimator.embed(input)[0]);
  // Our own domains are made from the spec, which the next target covers.
  if (!model.rules.empty()) accepts([&] { domain_of(model, "walk=3"); });
}

void safetensors(std::string_view bytes) {
  if (accepts([&] { use_model(parse_model(bytes)); })) return;
  use_model(import_model(file_of("weights", bytes), {1, 2, 2}, Distance::dot));
}

/// The description behind a checksum that matches, which changed bytes alone would never give.
void description(std::string_view bytes) {
  static const Tensors tensors =
      initial_weights({.input = {1, 3, 2}, .width = 4, .depth = 0, .outputs = 2}, 0);
  use_model(parse_model(format_archive(kModelFormat, to_plain_utf8(bytes), tensors)));
}

void toml(std::string_view bytes) {
  const std::string file = file_of("file.toml", bytes);
  if (accepts([&] { Experiment::load(file); })) return;
  const Recipe recipe = Recipe::load("cube", file);
  const std::string saved = recipe.to_toml();
  require(accepts([&] { require(Recipe::parse(saved, "").to_toml() == saved, "settings last"); }),
          "saved settings read back");
}

/// A domain, a task and a plan.
void planning(std::string_view bytes) {
  const std::vector<std::string_view> files = split(bytes, kNextFile);
  if (files.empty()) return;
  const auto domain = make_domain("pddl:" + file_of("domain.pddl", files[0]));
  const Model model{.domain = domain->spec(), .rules = domain->rules()};
  require(accepts([&] { require(domain_of(model)->rules() == model.rules, "rules last"); }),
          "a model's rules read back");
  if (files.size() < 2) return;
  const Instance task = domain->parse(Text::decode("file", files[1])).at(0);
  if (!task.error.empty()) return require(task.error.starts_with("file:"), "errors name the file");
  // A few quantifiers can make any step take long.
  run_within(0.2, [&] {
    Observations seen{domain->layout(task.problem)};
    observe(*domain, task.problem, task.problem.start, seen);
    const Result result = solve(
        *domain, {&task.problem, 1}, [&] { return domain->plain_heuristic(); },
        {.algorithm = Algorithm::lazy, .budget = 20, .shorten = 20}, 1)[0];
    if (result.status == Status::solved) {
      require(
          domain->judge(task.problem, domain->format_plan(task.problem, result.plan)).fault.empty(),
          "a plan reads back");
    }
    if (files.size() > 2) domain->judge(task.problem, files[2]);
  });
}

void spec(std::string_view bytes) {
  if (accepts([&] { Recipe().set(bytes); })) return;
  // A path could name any file on the machine.
  if (domain_name(bytes) == "pddl") return;
  const std::string given =
      domain_name(bytes) == "perm"
          ? "perm:" + file_of("spec.gap", "a:=(1,2,3);") + ",walk=3," +
                std::string(bytes.substr(std::min<std::size_t>(5, bytes.size())))
          : std::string(bytes);
  const auto domain = make_domain(given);
  const Model model{.domain = domain->spec(), .rules = domain->rules()};
  require(accepts([&] { require(domain_of(model)->spec() == model.domain, "a spec lasts"); }),
          "a spec reads back");
}

}  // namespace

const std::map<std::string_view, Target>& targets() {
  static const std::map<std::string_view, Target> all{{"text", text},
                                                      {"sokoban", sokoban},
                                                      {"cube", cube},
                                                      {"grids", grids},
                                                      {"jobshop", shops},
                                                      {"tsp", tours},
                                                      {"labels", labels},
                                                      {"plans", plans},
                                                      {"json", puzzle},
                                                      {"gap", puzzle},
                                                      {"pieces", pieces},
                                                      {"kaggle", kaggle},
                                                      {"npy", data},
                                                      {"csv", data},
                                                      {"npz", npz},
                                                      {"zarr", npz},
                                                      {"toml", toml},
                                                      {"spec", spec},
                                                      {"pddl", planning},
                                                      {"safetensors", safetensors},
                                                      {"description", description}};
  return all;
}

}  // namespace crtr::fuzz

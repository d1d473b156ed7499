#include <nlohmann/json.hpp>

#include "catalog/authors_cells.h"
#include "console.h"
#include "core/fail.h"
#include "crtr/evaluate.h"
#include "data/names.h"
#include "data/open.h"
#include "data_inputs.h"
#include "inputs.h"
#include "io/overwrite_guard.h"
#include "model/model_file.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::cli {
namespace {

/// A script may import the same weights again, which loses nothing.
bool holds_other_weights(const std::string& path, const Model& model) {
  return holds_weights(path) && read_safetensors(path) != format_model(model);
}

int describe_data(const InfoOptions& options) {
  const auto model =
      options.model.empty() ? std::nullopt : std::optional(open_model(options.model));
  const Dataset data = data_to_describe(options.data, model ? &*model : nullptr);
  if (options.json) say_json(describe(data));
  for (const std::string& line : describe_in_words(data, title_of(options.data))) {
    if (line.starts_with("warning: "))
      note(line);
    else if (!options.json)
      say(line);
  }
  return 0;
}

}  // namespace

int run_import(const ImportOptions& options) {
  constexpr int kCheckedEpisodes = 20;
  const Recipe paper = Recipe::load(make_domain(options.domain)->name(), "paper");
  // The authors' code has the blank first.
  const bool has_blank = domain_name(options.domain) == "npuzzle";
  const auto domain =
      make_domain(options.domain, paper.domain_parameters + (has_blank ? ",goal=blank-first" : ""));
  const Trajectories trajectories = generate_trajectories(*domain, kCheckedEpisodes, 0);
  const Distance distance =
      options.distance ? parse_choice<Distance>("distance", *options.distance) : paper.distance;
  Model model = import_model(options.weights, trajectories.steps.layout, distance);
  model.domain = domain->spec();
  read_our_cells(model);
  model.search.top_k = paper.top_k;
  if (model.architecture.gives_embedding()) {
    // The two learners' networks look alike, so only the user or the file's name can tell.
    const bool named_crl = std::filesystem::path(options.weights).stem() == "crl";
    model.learner = name_of(
        parse_choice<Learner>("learner", options.learner.value_or(named_crl ? "crl" : "crtr")));
  }
  Estimator estimator(model);
  model.calibration = calibrate(estimator, *domain, 0);
  if (!options.overwrite && holds_other_weights(options.out, model))
    fail("{}: this file is another model; add --overwrite, or choose another name", options.out);
  save_model(model, options.out);
  say(fmt::format("Wrote {}: {} for {}, Spearman {:.2f} on generated trajectories.", options.out,
                  model.learner, model.domain, mean_spearman(estimator, trajectories)));
  return 0;
}

int run_info(const InfoOptions& options) {
  if (options.data.given()) return describe_data(options);
  if (options.model.empty()) fail("MODEL is required, unless --data is given; see --help");
  const Model model = open_model(options.model);
  std::size_t parameters = 0;
  for (const auto& [name, tensor] : model.tensors) parameters += tensor.values.size();
  if (options.json) {
    nlohmann::ordered_json description = describe(model);
    description["teacher"] = teacher_of(model);
    description["parameters"] = parameters;
    say_json(description);
    return 0;
  }
  const Architecture& network = model.architecture;
  const auto line = [](std::string_view label, const std::string& text) {
    say(fmt::format("{:<10}{}", label, text));
  };
  line("domain", model.domain);
  line("learner", model.learner);
  line("teacher", std::string(teacher_of(model)));
  if (const Sight& sight = model.reading.sight; !sight.cameras.empty())
    line("cameras",
         fmt::format("{}, through {}", data::listed(sight.cameras), shown_name(sight.vision)));
  line("training",
       fmt::format("{} in {:.0f} s", counted(model.steps, "step"), model.train_seconds));
  const std::string inputs =
      network.input.of_terms ? "tasks of any size"
      : network.input.of_moves
          ? fmt::format("moves with {}",
                        counted(network.input.cols - Layout::kCostColumns, "feature"))
          : fmt::format("{}x{} inputs", network.input.rows, network.input.cols);
  line("network", fmt::format("{} {}x{} on {}, {} parameters", name_of(network.encoder),
                              network.width, network.depth, inputs, parameters));
  line("output", network.gives_embedding()
                     ? fmt::format("{}, compared by {}{}", counted(network.outputs, "value"),
                                   name_of(network.distance),
                                   model.corrects ? ", added to the plain heuristic" : "")
                     : std::string(name_of(network.head)));
  const SearchSettings& search = model.search;
  std::string how(name_of(search.algorithm));
  if (search.algorithm == Algorithm::astar) how += fmt::format(", weight {}", search.weight);
  if (search.width > 0) how += fmt::format(", width {}", search.width);
  if (search.top_k > 0) how += fmt::format(", top-k {}", search.top_k);
  line("search", fmt::format("{}, budget {}, shorten {}, {}", how, search.budget,
                             search.shortener_budget(), name_of(model.precision)));
  return 0;
}

}  // namespace crtr::cli

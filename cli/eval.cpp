#include <nlohmann/json.hpp>

#include "cluster.h"
#include "core/fail.h"
#include "crtr/evaluate.h"
#include "pipeline.h"
#include "results.h"
#include "search/stoppable.h"
#include "signals.h"

namespace crtr::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSpearmanEpisodes = 100;

void print(const Json& figures, bool json) {
  if (json) return say_json(figures);
  for (const auto& item : figures.items()) {
    const Json& value = item.value();
    if (value.is_object()) {
      for (const auto& point : value.items()) {
        say(fmt::format("{:<16} {:.3f} within {} nodes", item.key(), point.value().get<double>(),
                        point.key()));
      }
    } else if (value.is_number_float()) {
      say(fmt::format("{:<16} {:.3f}", item.key(), value.get<double>()));
    } else {
      say(fmt::format("{:<16} {}", item.key(),
                      value.is_string() ? value.get<std::string>() : value.dump()));
    }
  }
}

int eval_on_data(const EvalOptions& options) {
  if (options.solver.model.empty()) fail("eval --data needs --model");
  const Model model = open_model(options.solver.model);
  Estimator estimator(model, precision_for(options.solver, Precision::fp32),
                      device_for(options.solver), cluster().local_rank());
  Dataset data = read_data(options.data, model.features);
  const bool held_out = !options.all_episodes && keep_held_out(model, data);
  const double correlation =
      within(options.data, [&] { return mean_spearman(estimator, data, cluster()); });
  if (!cluster().leads()) return 0;
  print({{"learner", model.learner},
         {"split", held_out ? "held_out" : "all"},
         {"episodes", data.count()},
         {"spearman", correlation}},
        options.json);
  return 0;
}

/// Generated instances take after the model's training domain, unless the spec says otherwise.
std::shared_ptr<const Domain> domain_to_generate(const EvalOptions& options,
                                                 const std::optional<Model>& model) {
  if (options.domain.empty() && (!model || model->domain == kNoDomain))
    fail("name a domain, or give --data");
  if (options.domain.empty()) return domain_of(*model);
  const std::string_view trained = model ? std::string_view(model->domain) : "";
  const bool same = domain_name(trained) == domain_name(options.domain);
  return make_domain(options.domain, same ? trained.substr(domain_name(trained).size()) : "");
}

/// A file's instances bring their own size, whatever the model was trained on.
std::shared_ptr<const Domain> domain_to_read(const EvalOptions& options,
                                             const std::optional<Model>& model) {
  if (!options.domain.empty()) return make_domain(options.domain);
  const auto trained = domain_to_generate(options, model);
  return trained->rules().empty() ? make_domain(trained->name()) : trained;
}

/// Sums over results, so that none need be kept.
class Tally {
 public:
  void add(const Result& result, std::int64_t budget) {
    if (count_++ == 0) solved_within_ = solve_curve({}, budget);
    nodes_ += static_cast<double>(result.nodes);
    evaluated_ += static_cast<double>(result.evaluated);
    if (result.status != Status::solved) return;
    ++solved_;
    moves_ += static_cast<double>(result.plan.size());
    for (auto& [nodes, solved] : solved_within_) solved += result.nodes <= nodes ? 1 : 0;
  }

  void add_to(Json& figures) const {
    figures["instances"] = count_;
    if (count_ == 0) return;
    const auto count = static_cast<double>(count_);
    for (const auto& [nodes, solved] : solved_within_)
      figures["solved"][std::to_string(nodes)] = solved / count;
    if (solved_ > 0) figures["mean_length"] = moves_ / solved_;
    figures["mean_nodes"] = nodes_ / count;
    figures["mean_evaluated"] = evaluated_ / count;
  }

 private:
  std::size_t count_ = 0;
  double solved_ = 0, moves_ = 0, nodes_ = 0, evaluated_ = 0;
  std::map<std::int64_t, double> solved_within_;
};

class Evaluation {
 public:
  explicit Evaluation(const EvalOptions& options)
      : options_(options),
        model_(find_model(domain_name(options.domain), options.solver)),
        domain_(generates() ? domain_to_generate(options, model_)
                            : domain_to_read(options, model_)),
        pipeline_({.domain = *domain_,
                   .options = options.solver,
                   .find_model = [this] { return std::move(model_); },
                   .always_opens_model = true,
                   .on_result = [this](const Instance& instance,
                                       const Result& result) { record(instance, result); }}) {}

  int run() {
    const SignalCatcher catcher;
    try {
      pipeline_.run([this](const OnInstance& add) { produce(add); });
    } catch (const Stopped&) {
      print_figures(true);
      throw Interrupted{};
    }
    print_figures(false);
    return status_;
  }

 private:
  bool generates() const { return options_.instances.file.empty(); }

  void produce(const OnInstance& add) const {
    if (!generates()) return for_each_instance(*domain_, options_.instances, add);
    const int count = std::min(options_.count, options_.instances.limit.value_or(options_.count));
    for (int index = 0; index < count; ++index)
      add({std::to_string(index + 1), generate_problem(*domain_, index, options_.solver.seed)});
  }

  void record(const Instance& instance, const Result& result) {
    if (!options_.results.empty() && !file_) file_ = open_results(options_.results);
    if (file_) file_->add(json_line(*domain_, instance, result));
    // A model that refuses one instance mostly refuses all, and saying so once is enough.
    const bool refused = result.status == Status::invalid && instance.error.empty();
    if (!refused || !std::exchange(model_refused_, true))
      status_ = std::max(status_, judge_result(instance, result));
    if (instance.error.empty() && pipeline_.solver())
      tally_.add(result, pipeline_.solver()->settings.budget);
  }

  double spearman_of(const Solver& solver) const {
    const Model& model = solver.model;
    const bool as_trained = model.domain == kNoDomain ||
                            (generates() && !domain_->encoding_as(model.architecture.input));
    Estimator estimator(model, solver.precision, device_for(options_.solver));
    return mean_spearman(estimator, generate_trajectories(as_trained ? *domain_ : *domain_of(model),
                                                          kSpearmanEpisodes, options_.solver.seed));
  }

  void print_figures(bool interrupted) const {
    if (!cluster().leads() || !pipeline_.solver()) return;
    const Solver& solver = *pipeline_.solver();
    Json figures{{"domain", domain_->spec()},
                 {"learner", solver.model.learner},
                 {"search", name_of(solver.settings.algorithm)},
                 {"precision", name_of(solver.precision)}};
    tally_.add_to(figures);
    figures["seconds"] = pipeline_.seconds();
    if (interrupted) {
      figures["interrupted"] = true;
    } else if (!model_refused_ && solver.model.architecture.head != Head::policy) {
      figures["spearman"] = spearman_of(solver);
    }
    print(figures, options_.json);
  }

  const EvalOptions& options_;
  std::optional<Model> model_;
  std::shared_ptr<const Domain> domain_;
  Pipeline pipeline_;
  std::optional<LineFile> file_;
  Tally tally_;
  bool model_refused_ = false;
  int status_ = 0;
};

}  // namespace

int run_eval(const EvalOptions& options) {
  check_options(options.solver);
  return options.data.empty() ? Evaluation(options).run() : eval_on_data(options);
}

}  // namespace crtr::cli

#include "catalog/shipped_models.h"
#include "cluster.h"
#include "core/fail.h"
#include "core/watch.h"
#include "data_inputs.h"
#include "inputs.h"
#include "pipeline.h"
#include "results.h"
#include "signals.h"
#include "solve/data_evaluation.h"
#include "solve/evaluation.h"

namespace crtr::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kNameWidth = 16;

/// Larger budgets than the first that no search passed would only repeat its share.
void print_curve(const std::string& name, const Json& curve, std::int64_t most_nodes) {
  for (const auto& point : curve.items()) {
    say(fmt::format("{:<{}} {:.3f} within {} nodes", name, kNameWidth, point.value().get<double>(),
                    point.key()));
    if (std::stoll(point.key()) >= most_nodes) return;
  }
}

void print(const Json& figures, bool json, std::int64_t most_nodes = 0) {
  if (json) return say_json(figures);
  std::size_t width = kNameWidth;
  for (const auto& item : figures.items()) width = std::max(width, item.key().size());
  for (const auto& item : figures.items()) {
    const Json& value = item.value();
    if (value.is_object()) {
      print_curve(item.key(), value, most_nodes);
    } else if (value.is_number_float()) {
      say(fmt::format("{:<{}} {:.3f}", item.key(), width, value.get<double>()));
    } else {
      say(fmt::format("{:<{}} {}", item.key(), width,
                      value.is_string() ? value.get<std::string>() : value.dump()));
    }
  }
}

int eval_on_data(const EvalOptions& options, const SolverChoices& choices) {
  if (options.solver.model.empty()) fail("eval --data needs --model");
  const Model model = open_model(options.solver.model);
  const Dataset data = read_data(options.data, &model);
  const Json figures = within(title_of(options.data), [&] {
    return evaluate_on_data(model, data, options.all_episodes, choices, cluster());
  });
  if (cluster().leads()) print(figures, options.json);
  return 0;
}

class Evaluation {
 public:
  Evaluation(const EvalOptions& options, const SolverChoices& choices, StatusLine& status)
      : options_(options),
        model_(find_model(domain_name(options.domain), options.solver.model)),
        domain_(domain_to_evaluate(options.domain, model_ ? &*model_ : nullptr, generates())),
        solver_(
            *domain_, [this](const Problem& example) { return take_model(example); }, choices),
        pipeline_({.solver = solver_,
                   .status = status,
                   .always_opens_model = true,
                   .on_result = [this](const Instance& instance, const Result& result) {
                     record(instance, result);
                   }}) {}

  int run() {
    const SignalCatcher catcher;
    const bool reports = cluster().leads();
    std::optional<double> spearman;
    const auto correlate = [&] {
      if (reports && figures_ && !model_refused_)
        spearman = fresh_spearman(solver_, *domain_, generates(), options_.solver.seed);
    };
    const bool whole = pipeline_.run([this](const OnInstance& add) { produce(add); }) &&
                       run_until([] { return caught_signal() != 0; }, correlate);
    if (reports && solver_.model() != nullptr) {
      const Figures figures = figures_.value_or(Figures(0));
      Json all = describe_searches(solver_, *domain_, figures, pipeline_.seconds());
      // Where a search goes on after its first plan, its nodes do not say when it found one.
      if (domain_->optimises() && !options_.json && all.contains("solved"))
        all["solved"] = figures.solved_share();
      if (spearman) all["spearman"] = *spearman;
      if (!whole) all["interrupted"] = true;
      print(all, options_.json, figures.most_nodes());
    }
    if (!whole) throw Interrupted{};
    return status_;
  }

 private:
  bool generates() const { return options_.instances.paths.empty(); }

  Model take_model(const Problem& example) {
    if (model_ && !options_.solver.model.empty()) return std::move(*model_);
    return choose_model(*domain_, example, options_.solver.model, options_.solver.seed);
  }

  void produce(const OnInstance& add) const {
    if (!generates())
      return InstanceSource(*domain_, options_.instances)
          .for_each(reading_limits(solver_.choices()), add);
    const int count = std::min(options_.count, options_.instances.limit.value_or(options_.count));
    for (int index = 0; index < count; ++index)
      add({std::to_string(index + 1), generate_problem(*domain_, index, options_.solver.seed)});
  }

  void record(const Instance& instance, const Result& result) {
    if (!options_.results.empty() && !file_) file_ = open_results(options_.results);
    if (file_) file_->add(json_line(instance, result, written_plan(*domain_, instance, result)));
    // A model that refuses one instance mostly refuses all, and saying so once is enough.
    const bool refused = result.status == Status::invalid && instance.error.empty();
    if (!refused || !std::exchange(model_refused_, true))
      status_ = std::max(status_, judge_result(instance, result));
    if (!instance.error.empty() || (solver_.model() == nullptr && instance.unread.empty())) return;
    if (!figures_) figures_.emplace(solver_.settings().budget);
    figures_->add(result);
  }

  const EvalOptions& options_;
  std::optional<Model> model_;
  std::shared_ptr<const Domain> domain_;
  Solver solver_;
  Pipeline pipeline_;
  std::optional<LineFile> file_;
  std::optional<Figures> figures_;
  bool model_refused_ = false;
  int status_ = 0;
};

}  // namespace

int run_eval(const EvalOptions& options) {
  StatusLine status(options.solver.seconds.value_or(0));
  const SolverChoices choices = solver_choices(options.solver, status);
  return options.data.given() ? eval_on_data(options, choices)
                              : Evaluation(options, choices, status).run();
}

}  // namespace crtr::cli

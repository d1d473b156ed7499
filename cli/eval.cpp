#include <nlohmann/json.hpp>

#include "console.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "crtr/evaluate.h"
#include "inputs.h"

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
  Trajectories data = read_data(options.data, model.features);
  const bool held_out = !options.all_episodes && keep_held_out(model, data);
  Estimator estimator(
      model, parse_choice<Precision>("precision", options.solver.precision.value_or("fp32")));
  const double correlation = within(options.data, [&] { return mean_spearman(estimator, data); });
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

}  // namespace

int run_eval(const EvalOptions& options) {
  if (!options.data.empty()) return eval_on_data(options);
  std::optional<Model> model = find_model(domain_name(options.domain), options.solver);
  const bool generated = options.instances.file.empty();
  const auto domain =
      generated ? domain_to_generate(options, model) : domain_to_read(options, model);

  int status = 0;
  std::vector<Problem> problems;
  if (generated) {
    problems = generate_problems(
        *domain, std::min(options.count, options.instances.limit.value_or(options.count)),
        options.solver.seed);
  } else {
    for (Instance& instance : read_instances(*domain, options.instances)) {
      if (instance.error.empty()) {
        problems.push_back(std::move(instance.problem));
      } else {
        complain(instance.error);
        status = kBadInput;
      }
    }
  }
  if (problems.empty()) return status;

  const Solver solver(*domain, problems[0], options.solver, std::move(model));
  const Stopwatch clock;
  std::vector<Result> results;
  {
    const ProgressBar bar(problems.size());
    solve(*domain, problems, solver.heuristic, solver.settings, options.solver.threads,
          [&](std::size_t index, const Result& result) {
            results.push_back(result);
            bar.show(index + 1);
          });
  }
  const double seconds = clock.seconds();
  const auto refused = std::ranges::find(results, Status::invalid, &Result::status);
  if (refused != results.end()) {
    complain(refused->reason);
    status = kBadInput;
  } else if (solved_share(results, solver.settings.budget) < 1) {
    status = std::max(status, kUnsolved);
  }

  Json figures{{"domain", domain->spec()},
               {"learner", solver.model.learner},
               {"search", name_of(solver.settings.algorithm)},
               {"precision", name_of(solver.precision)},
               {"instances", results.size()}};
  for (const auto& [budget, share] : solve_curve(results, solver.settings.budget)) {
    figures["solved"][std::to_string(budget)] = share;
  }
  if (const auto length = mean_length(results)) figures["mean_length"] = *length;
  figures["mean_nodes"] = mean_of(results, &Result::nodes);
  figures["mean_evaluated"] = mean_of(results, &Result::evaluated);
  figures["seconds"] = seconds;
  if (refused == results.end() && solver.model.architecture.head != Head::policy) {
    const auto trained =
        solver.model.domain == kNoDomain ||
                (generated && !domain->encoding_as(solver.model.architecture.input))
            ? domain
            : domain_of(solver.model);
    Estimator estimator(solver.model, solver.precision);
    figures["spearman"] = mean_spearman(
        estimator, generate_trajectories(*trained, kSpearmanEpisodes, options.solver.seed));
  }
  print(figures, options.json);
  return status;
}

}  // namespace crtr::cli

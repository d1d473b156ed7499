#include "solve/evaluation.h"

#include "catalog/registry.h"
#include "core/fail.h"
#include "crtr/evaluate.h"

namespace crtr {

std::shared_ptr<const Domain> domain_to_evaluate(std::string_view spec, const Model* model,
                                                 bool generates) {
  if (!spec.empty()) {
    // With learning off, the model may have only the domain's name, and so no parameters to give.
    const bool inherits = generates && model != nullptr && model->domain != domain_name(spec) &&
                          domain_name(model->domain) == domain_name(spec);
    if (!inherits) return make_domain(spec);
    // Lengths stay in the moves that `spec` asks for, even if the model searches in larger ones.
    const bool has_own_moves =
        model->rules.empty() && make_domain(domain_name(spec))->with_moves_of(model->domain);
    return make_domain(spec, has_own_moves ? "" : model->domain.substr(domain_name(spec).size()));
  }
  if (model == nullptr || model->domain == kNoDomain) fail("name a domain, or give --data");
  const auto trained = domain_of(*model);
  return generates || !trained->rules().empty() ? trained : make_domain(trained->name());
}

nlohmann::ordered_json describe_searches(const Solver& solver, const Domain& domain,
                                         const Figures& figures, double seconds) {
  nlohmann::ordered_json all{{"domain", domain.spec()},
                             {"learner", solver.model()->learner},
                             {"search", name_of(solver.settings().algorithm)},
                             {"precision", name_of(solver.precision())},
                             {"instances", figures.instances()}};
  if (figures.instances() > 0) {
    for (const auto& [nodes, share] : figures.solved())
      all["solved"][std::to_string(nodes)] = share;
    if (const auto length = figures.mean_length()) all["mean_length"] = *length;
    if (const auto cost = figures.mean_cost()) all["mean_cost"] = *cost;
    all["mean_nodes"] = figures.mean_nodes();
    all["mean_evaluated"] = figures.mean_evaluated();
  }
  all["seconds"] = seconds;
  return all;
}

std::optional<double> fresh_spearman(const Solver& solver, const Domain& domain, bool generates,
                                     std::uint64_t seed) {
  constexpr int kEpisodes = 100;
  const Model& model = *solver.model();
  if (model.learner == kNoLearner || model.corrects || !model.architecture.gives_distance() ||
      model.search.algorithm == Algorithm::stages)
    return std::nullopt;
  const bool built_in = generates_problems(domain_name(model.domain));
  // A domain that only reads instances, or encodes them otherwise, makes nothing that the model
  // takes.
  const bool makes_other_boards = !generates || domain.with_moves_of(model.domain) ||
                                  domain.encoding_as(model.architecture.input);
  const auto trained = built_in && makes_other_boards ? domain_of(model) : nullptr;
  Estimator estimator(model, solver.precision(), solver.choices().device, solver.choices().gpu);
  try {
    return mean_spearman(estimator,
                         generate_trajectories(trained ? *trained : domain, kEpisodes, seed));
  } catch (const NoGenerator&) {
    return std::nullopt;
  }
}

}  // namespace crtr

#pragma once

#include <nlohmann/json.hpp>

#include "crtr/dataset.h"
#include "crtr/peers.h"
#include "crtr/solver.h"

// What `crtr eval` and Python's `evaluate` decide and report.
namespace crtr {

/// `spec` may be empty, for the model's domain. Generated instances take after those that the model
/// trained on, unless the spec says otherwise; instances that are read bring their own size.
std::shared_ptr<const Domain> domain_to_evaluate(std::string_view spec, const Model* model,
                                                 bool generates);

/// The solver's model must be open.
nlohmann::ordered_json describe_searches(const Solver& solver, const Domain& domain,
                                         const Figures& figures, double seconds);

/// Spearman on fresh demonstrations, if the solver's model gives a distance.
std::optional<double> fresh_spearman(const Solver& solver, const Domain& domain, bool generates,
                                     std::uint64_t seed);

}  // namespace crtr

#include <algorithm>

#include "binding.h"
#include "crtr/evaluate.h"
#include "search/stoppable.h"

namespace crtr::python {
namespace {

class Blind final : public Heuristic {
 public:
  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) std::ranges::fill(query.distances, 0.F);
  }
};

std::vector<Result> solve_with(const Domain& domain, const std::vector<Problem>& problems,
                               const HeuristicFactory& heuristic, const SearchSettings& settings,
                               int threads) {
  std::vector<Result> results;
  run_interruptibly([&](const std::atomic<bool>& stop) {
    results = solve(domain, problems, Stoppable::factory(heuristic, [&] { return stop.load(); }),
                    settings, threads);
  });
  return results;
}

void bind_settings(nb::module_& module) {
  nb::class_<SearchSettings>(module, "SearchSettings")
      .def_prop_ro("search",
                   [](const SearchSettings& settings) { return name_of(settings.algorithm); })
      .def_prop_rw(
          "greedy_rule",
          [](const SearchSettings& settings) { return name_of(settings.greedy_rule); },
          [](SearchSettings& settings, std::string_view rule) {
            settings.greedy_rule = parse_choice<GreedyRule>("greedy rule", rule);
          })
      .def_rw("budget", &SearchSettings::budget)
      .def_rw("top_k", &SearchSettings::top_k)
      .def_rw("weight", &SearchSettings::weight)
      .def_rw("width", &SearchSettings::width)
      .def_rw("seconds", &SearchSettings::seconds)
      .def_rw("memory", &SearchSettings::memory_mb)
      .def_rw("shorten", &SearchSettings::shorten);
  module.def("settings_for", [](std::string_view search) {
    return SearchSettings::defaults_for(parse_choice<Algorithm>("search", search));
  });
  module.def("settings_for", [](const Model& model) { return model.search; });
}

}  // namespace

void bind_search(nb::module_& module) {
  bind_settings(module);
  nb::class_<Result>(module, "Result")
      .def_prop_ro("status", [](const Result& result) { return name_of(result.status); })
      .def_ro("plan", &Result::plan)
      .def_ro("nodes", &Result::nodes)
      .def_ro("expanded", &Result::expanded)
      .def_ro("evaluated", &Result::evaluated)
      .def_ro("seconds", &Result::seconds)
      .def_ro("reason", &Result::reason);
  module.def("solve_by_model",
             [](const Domain& domain, const std::vector<Problem>& problems, const Model& model,
                std::string_view precision, std::string_view device, const SearchSettings& settings,
                int threads) {
               return solve_with(
                   domain, problems,
                   model_heuristic(domain, model, parse_choice<Precision>("precision", precision),
                                   parse_choice<Device>("device", device)),
                   settings, threads);
             });
  module.def("solve_by_callable", [](const Domain& domain, const std::vector<Problem>& problems,
                                     nb::handle rate, const SearchSettings& settings, int threads) {
    return solve_with(domain, problems, callable_heuristic(domain, rate), settings, threads);
  });
  // Best-first search breaks ties by age, so with no estimate it is breadth-first, and can be
  // stopped.
  module.def("breadth_first", [](const Domain& domain, const std::vector<Problem>& problems,
                                 std::int64_t budget) {
    return solve_with(
        domain, problems, [] { return std::make_unique<Blind>(); }, {.budget = budget}, 1);
  });
  module.def("budgets_up_to", [](std::int64_t budget) {
    std::vector<std::int64_t> budgets;
    for (const auto& [nodes, share] : solve_curve({}, budget)) budgets.push_back(nodes);
    return budgets;
  });
}

}  // namespace crtr::python

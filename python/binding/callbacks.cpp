// C++ interfaces that call into Python, from any thread.
#include <algorithm>

#include "binding.h"
#include "core/fail.h"

namespace crtr::python {
namespace {

/// Python code can return anything, and C++ trusts these sizes.
template <class Item>
void copy_exactly(const nb::object& bytes, std::span<Item> out, std::string_view what) {
  const auto items = from_bytes<Item>(nb::cast<nb::bytes>(bytes));
  if (items.size() != out.size())
    fail("{} returned {} values, not {}", what, items.size(), out.size());
  std::ranges::copy(items, out.begin());
}

class AdaptedDomain final : public Domain {
 public:
  explicit AdaptedDomain(nb::object adapter)
      : adapter_(std::move(adapter)),
        name_(nb::cast<std::string>(adapter_.attr("name"))),
        moves_(nb::cast<int>(adapter_.attr("move_count"))),
        categories_(nb::cast<int>(adapter_.attr("categories"))),
        anchors_(nb::cast<std::vector<Cell>>(adapter_.attr("anchors"))),
        padding_(nb::cast<std::optional<Cell>>(adapter_.attr("padding"))) {}

  std::string name() const override { return name_; }
  int move_count(const Problem& /*problem*/) const override { return moves_; }
  Layout layout(const Problem& problem) const override {
    return {problem.rows, problem.cols, categories_};
  }
  std::optional<Cell> padding() const override { return padding_; }
  std::vector<Cell> anchors() const override { return anchors_; }

  bool apply(const Problem& problem, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    const nb::gil_scoped_acquire held;
    const nb::object result =
        adapter_.attr("apply")(to_bytes(problem.context), to_bytes(state), move);
    if (!result.is_none()) copy_exactly(result, child, "apply");
    return !result.is_none();
  }

  bool is_goal(const Problem& problem, StateView state) const override {
    const nb::gil_scoped_acquire held;
    return nb::cast<bool>(adapter_.attr("is_goal")(to_bytes(problem.context), to_bytes(state)));
  }

  void encode(const Problem& problem, StateView state, std::span<Cell> cells) const override {
    const nb::gil_scoped_acquire held;
    copy_exactly(adapter_.attr("encode")(to_bytes(problem.context), to_bytes(state)), cells,
                 "encode");
  }

  void encode_goal(const Problem& problem, std::span<Cell> cells) const override {
    const nb::gil_scoped_acquire held;
    copy_exactly(adapter_.attr("encode_goal")(to_bytes(problem.context)), cells, "encode_goal");
  }

  Demonstration demonstrate(Rng& rng) const override {
    const nb::gil_scoped_acquire held;
    auto [problem, plan] =
        nb::cast<std::tuple<Problem, Plan>>(adapter_.attr("demonstrate")(rng.next()));
    return {std::move(problem), std::move(plan)};
  }

  Problem generate(Rng& rng) const override {
    const nb::gil_scoped_acquire held;
    return nb::cast<Problem>(adapter_.attr("generate")(rng.next()));
  }

 private:
  nb::object adapter_;
  std::string name_;
  int moves_;
  int categories_;
  std::vector<Cell> anchors_;
  std::optional<Cell> padding_;
};

class CallableHeuristic final : public Heuristic {
 public:
  CallableHeuristic(const Domain& domain, nb::handle rate) : domain_(domain), rate_(rate) {}

  Goal take_goal(const Problem& problem) override {
    Goal goal{.observation = {domain_.layout(problem)}};
    domain_.encode_goal(problem, goal.observation.add_cells());
    return goal;
  }

  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) {
      const Observations& goal = query.goal->observation;
      const std::size_t size = query.problem->start.size();
      states_.reset(goal.layout);
      for (std::size_t i = 0; i < query.count(); ++i)
        domain_.encode(*query.problem, query.states.subspan(i * size, size), states_.add_cells());
      const nb::gil_scoped_acquire held;
      copy_exactly(
          rate_(to_bytes(states_.cells), to_bytes(goal.cells), goal.layout.rows, goal.layout.cols),
          query.distances, "the heuristic");
    }
  }

 private:
  const Domain& domain_;
  nb::handle rate_;
  Observations states_;
};

}  // namespace

std::shared_ptr<Domain> adapt_domain(nb::object adapter) {
  return std::make_shared<AdaptedDomain>(std::move(adapter));
}

HeuristicFactory callable_heuristic(const Domain& domain, nb::handle rate) {
  return [&domain, rate] { return std::make_unique<CallableHeuristic>(domain, rate); };
}

}  // namespace crtr::python

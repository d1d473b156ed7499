// A Domain that calls into Python, from any thread. The methods that search calls most go straight
// to the user's own, and only a result that needs converting passes through the adapter.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "binding.h"
#include "text/strings.h"

namespace crtr::python {
namespace {

/// Copies `array` if it is plain bytes of the right number.
bool copy_plain(nb::handle array, std::span<std::uint8_t> out) {
  Py_buffer view;
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
    PyErr_Clear();
    return false;
  }
  const bool plain = std::string_view(view.format) == "B" && std::cmp_equal(view.len, out.size());
  if (plain) std::memcpy(out.data(), view.buf, out.size());
  PyBuffer_Release(&view);
  return plain;
}

class AdaptedDomain final : public Domain {
 public:
  explicit AdaptedDomain(nb::object adapter)
      : adapter_(std::move(adapter)),
        name_(nb::cast<std::string>(adapter_.attr("name"))),
        moves_(nb::cast<int>(adapter_.attr("move_count"))),
        categories_(nb::cast<int>(adapter_.attr("categories"))),
        anchors_(nb::cast<std::vector<Cell>>(adapter_.attr("anchors"))),
        padding_(nb::cast<std::optional<Cell>>(adapter_.attr("padding"))),
        is_goal_(adapter_.attr("domain").attr("is_goal")),
        apply_(adapter_.attr("own_apply")),
        expand_(adapter_.attr("own_expand")),
        move_cost_(adapter_.attr("own_move_cost")),
        plain_heuristic_(adapter_.attr("own_plain_heuristic")),
        encode_(adapter_.attr("own_encode")),
        names_(nb::cast<std::vector<std::string>>(adapter_.attr("move_names"))),
        encodes_goal_(nb::cast<bool>(adapter_.attr("encodes_goal"))),
        demonstrates_(nb::cast<bool>(adapter_.attr("demonstrates"))),
        generates_(nb::cast<bool>(adapter_.attr("generates"))),
        frombuffer_(nb::module_::import_("numpy").attr("frombuffer")),
        byte_(nb::module_::import_("numpy").attr("dtype")("uint8")) {}

  std::string name() const override { return name_; }
  int move_count(const Problem& /*problem*/) const override { return moves_; }
  Layout layout(const Problem& problem) const override {
    return {problem.rows, problem.cols, categories_};
  }
  std::optional<Cell> padding() const override { return padding_; }
  std::vector<Cell> anchors() const override { return anchors_; }
  bool has_move_costs() const override { return !move_cost_.is_none(); }

  bool apply(const Problem& problem, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    return calling_python([&] {
      if (apply_.is_none()) return look_up(problem, state, move, child);
      const nb::object result = apply_(context_of(problem), array_of(state), move);
      if (!result.is_none()) copy_state(result, child, "apply");
      return !result.is_none();
    });
  }

  void expand(const Problem& problem, StateView state, Successors& out) const override {
    calling_python([&] {
      const nb::object context = context_of(problem);
      const nb::object array = array_of(state);
      if (!expand_.is_none())
        return add_listed(adapter_.attr("listed")(expand_(context, array)), state, out);
      for (int move = 0; move < moves_; ++move) {
        const nb::object result = apply_(context, array, move);
        if (!result.is_none()) copy_state(result, out.add(move, state), "apply");
      }
    });
  }

  Cost move_cost(const Problem& problem, StateView state, Move move) const override {
    return calling_python([&] {
      const nb::object result = move_cost_(context_of(problem), array_of(state), move);
      Cost cost = 0;
      const bool is_plain = PyLong_Check(result.ptr()) || PyFloat_Check(result.ptr());
      if (is_plain && nb::try_cast(result, cost) && cost >= 0 && std::isfinite(cost)) return cost;
      return nb::cast<Cost>(adapter_.attr("cost")(result));
    });
  }

  bool is_goal(const Problem& problem, StateView state) const override {
    return calling_python([&] {
      return static_cast<bool>(nb::bool_(is_goal_(context_of(problem), array_of(state))));
    });
  }

  void encode(const Problem& problem, StateView state, std::span<Cell> cells) const override {
    if (encode_.is_none() && cells.size() == problem.context.size() + state.size()) {
      std::ranges::copy(state, std::ranges::copy(problem.context, cells.begin()).out);
      if (std::ranges::max(cells) < categories_) return;
    }
    calling_python([&] {
      copy_exactly(adapter_.attr("encode")(context_of(problem), array_of(state)), cells, "encode");
    });
  }

  void encode_goal(const Problem& problem, std::span<Cell> cells) const override {
    if (!encodes_goal_) return Domain::encode_goal(problem, cells);
    calling_python([&] {
      copy_exactly(adapter_.attr("encode_goal")(context_of(problem)), cells, "encode_goal");
    });
  }

  std::optional<State> goal_state(const Problem& problem) const override {
    return calling_python([&]() -> std::optional<State> {
      const nb::object goal = adapter_.attr("goal_state")(context_of(problem));
      return goal.is_none() ? std::nullopt
                            : std::optional(from_bytes<std::uint8_t>(nb::cast<nb::bytes>(goal)));
    });
  }

  std::unique_ptr<Heuristic> plain_heuristic() const override {
    if (plain_heuristic_.is_none()) return Domain::plain_heuristic();
    return std::make_unique<OwnHeuristic>(*this);
  }

  Plan parse_plan(const Problem& /*problem*/, std::string_view text) const override {
    Plan plan;
    while (!(text = trim(text)).empty()) {
      // A name may hold spaces, as a tuple's does, so the longest that fits is taken.
      const auto fit = [&](const std::string& name) {
        const bool ends = text.size() <= name.size() || trim(text.substr(name.size(), 1)).empty();
        return ends && text.starts_with(name) ? name.size() : 0;
      };
      const auto name = std::ranges::max_element(names_, {}, fit);
      if (fit(*name) == 0) fail("'{}' is not a move's name", split(text, " \t").front());
      plan.push_back(static_cast<Move>(name - names_.begin()));
      text.remove_prefix(name->size());
    }
    return plan;
  }

  std::string format_plan(const Problem& /*problem*/, const Plan& plan) const override {
    std::vector<std::string_view> names;
    for (const Move move : plan) names.emplace_back(names_.at(move));
    return fmt::to_string(fmt::join(names, " "));
  }

  Demonstration demonstrate(Rng& rng) const override {
    if (!demonstrates_) return Domain::demonstrate(rng);
    return calling_python([&]() -> Demonstration {
      auto [problem, plan] =
          nb::cast<std::tuple<Problem, Plan>>(adapter_.attr("demonstrate")(rng.next()));
      return {std::move(problem), std::move(plan)};
    });
  }

  Problem generate(Rng& rng) const override {
    if (!generates_) return Domain::generate(rng);
    return calling_python([&] { return nb::cast<Problem>(adapter_.attr("generate")(rng.next())); });
  }

 private:
  class OwnHeuristic final : public Heuristic {
   public:
    explicit OwnHeuristic(const AdaptedDomain& domain) : domain_(domain) {}

    void score(std::span<const Query> queries) override {
      calling_python([&] {
        for (const Query& query : queries) {
          const std::size_t size = query.problem->start.size();
          for (std::size_t i = 0; i < query.count(); ++i)
            query.distances[i] =
                domain_.estimate(*query.problem, query.states.subspan(i * size, size));
        }
      });
    }

   private:
    const AdaptedDomain& domain_;
  };

  float estimate(const Problem& problem, StateView state) const {
    const nb::object result = plain_heuristic_(context_of(problem), array_of(state));
    return nb::cast<float>(PyLong_Check(result.ptr()) ? result : adapter_.attr("estimate")(result));
  }

  /// A read-only copy, since the callee may keep it.
  nb::object array_of(StateView bytes) const { return frombuffer_(to_bytes(bytes), byte_); }

  nb::object context_of(const Problem& problem) const {
    if (!context_array_.is_valid() || context_ != problem.context) {
      nb::object array = array_of(problem.context);
      context_ = problem.context;
      std::swap(context_array_, array);
    }
    return context_array_;
  }

  /// For a class with only `expand`. Callers tend to try many moves of one state in a row.
  bool look_up(const Problem& problem, StateView state, Move move,
               std::span<std::uint8_t> child) const {
    if (!std::ranges::equal(expanded_.start, state) || expanded_.context != problem.context) {
      Successors children;
      expand(problem, state, children);
      children_ = std::move(children);
      expanded_ = {.context = problem.context, .start = {state.begin(), state.end()}};
    }
    const auto found = std::ranges::find(children_.moves, move);
    if (found == children_.moves.end()) return false;
    std::ranges::copy(children_.state(found - children_.moves.begin()), child.begin());
    return true;
  }

  void copy_state(nb::handle result, std::span<std::uint8_t> child, const char* method) const {
    if (!copy_plain(result, child)) copy_exactly(adapter_.attr("state")(result), child, method);
  }

  void add_listed(const nb::object& pairs, StateView state, Successors& out) const {
    for (const nb::handle pair : pairs)
      copy_state(pair[1], out.add(nb::cast<Move>(pair[0]), state), "expand");
  }

  nb::object adapter_;
  std::string name_;
  int moves_;
  int categories_;
  std::vector<Cell> anchors_;
  std::optional<Cell> padding_;
  nb::object is_goal_;
  nb::object apply_, expand_, move_cost_, plain_heuristic_,
      encode_;  ///< None unless the user's class has its own.
  std::vector<std::string> names_;
  bool encodes_goal_, demonstrates_, generates_;
  nb::object frombuffer_, byte_;
  // The last context with its array, and the last state with its children. The GIL guards them.
  mutable Problem expanded_;
  mutable Successors children_;
  mutable std::vector<std::uint8_t> context_;
  mutable nb::object context_array_;
};

}  // namespace

std::shared_ptr<Domain> adapt_domain(nb::object adapter) {
  return std::make_shared<AdaptedDomain>(std::move(adapter));
}

}  // namespace crtr::python

#include "adapted_domain.h"

#include <algorithm>

namespace crtr::python {
namespace {

class OwnHeuristic final : public Heuristic {
 public:
  explicit OwnHeuristic(const Callbacks& calls) : calls_(calls) {}

  void score(std::span<const Query> queries) override {
    calling_python([&] {
      for (const Query& query : queries) {
        const std::size_t size = query.problem->start.size();
        for (std::size_t i = 0; i < query.count(); ++i) {
          const Arguments at = calls_.at(*query.problem, query.states.subspan(i * size, size));
          query.distances[i] = static_cast<float>(calls_.plain_heuristic(at));
        }
      }
    });
  }

 private:
  const Callbacks& calls_;
};

}  // namespace

AdaptedDomain::AdaptedDomain(nb::object adapter)
    : adapter_(std::move(adapter)),
      calls_(adapter_),
      name_(nb::cast<std::string>(adapter_.attr("name"))),
      names_(nb::cast<std::vector<std::string>>(adapter_.attr("move_names"))),
      categories_(nb::cast<int>(adapter_.attr("categories"))),
      anchors_(nb::cast<std::vector<Cell>>(adapter_.attr("anchors"))),
      padding_(nb::cast<std::optional<Cell>>(adapter_.attr("padding"))),
      resource_bytes_(nb::cast<std::size_t>(adapter_.attr("resource_values")) *
                      calls_.number_type().size()),
      reads_cells_(nb::cast<bool>(adapter_.attr("reads_cells"))),
      cells_are_bytes_(nb::cast<bool>(adapter_.attr("cells_are_bytes"))),
      encodes_goal_(nb::cast<bool>(adapter_.attr("encodes_goal"))),
      demonstrates_(nb::cast<bool>(adapter_.attr("demonstrates"))),
      generates_(nb::cast<bool>(adapter_.attr("generates"))) {}

int AdaptedDomain::move_count(const Problem& /*problem*/) const {
  return names_.empty() ? kMostMoves : calls_.named_moves();
}

int AdaptedDomain::moves_in(const Problem& problem, StateView state) const {
  if (!calls_.numbers_anew()) return move_count(problem);
  Successors children;
  expand(problem, state, children);
  return static_cast<int>(children.count());
}

std::shared_ptr<const LabelledListing> AdaptedDomain::listing_of(const Problem& problem,
                                                                 StateView state) const {
  if (std::ranges::equal(listed_.start, state) && listed_.context == problem.context)
    return listing_;
  const auto listing = std::make_shared<LabelledListing>();
  if (!ends_at(problem, state)) calls_.list(calls_.at(problem, state), state.size(), *listing);
  listed_ = {.context = problem.context, .start = {state.begin(), state.end()}};
  const auto last = std::exchange(listing_, listing);
  return listing;
}

nb::object AdaptedDomain::label_of(const Problem& problem, StateView state, Move move) const {
  if (!names_.empty()) return nb::int_(move);
  const auto listing = listing_of(problem, state);
  const Listing::Entry* const entry = listing->find(move);
  if (entry == nullptr) fail("expand must list the same moves each time that it gets a state");
  return listing->labels[entry->place];
}

bool AdaptedDomain::apply(const Problem& problem, StateView state, Move move,
                          std::span<std::uint8_t> child) const {
  return calling_python([&] {
    if (calls_.has_apply()) {
      return !ends_at(problem, state) &&
             calls_.apply(calls_.at(problem, state), nb::int_(move), child);
    }
    const auto listing = listing_of(problem, state);
    const Listing::Entry* const entry = listing->find(move);
    if (entry != nullptr) std::ranges::copy(listing->child(*entry), child.begin());
    return entry != nullptr;
  });
}

void AdaptedDomain::expand(const Problem& problem, StateView state, Successors& out) const {
  calling_python([&] { listing_of(problem, state)->append_to(out); });
}

bool AdaptedDomain::is_goal(const Problem& problem, StateView state) const {
  return calling_python([&] { return calls_.is_goal(calls_.at(problem, state)); });
}

Cost AdaptedDomain::move_cost(const Problem& problem, StateView state, Move move) const {
  return calling_python(
      [&] { return calls_.move_cost(calls_.at(problem, state), label_of(problem, state, move)); });
}

Cost AdaptedDomain::bound(const Problem& problem, StateView state) const {
  if (!has_bound()) return 0;
  return calling_python([&] {
    const Arguments at = calls_.at(problem, state);
    return calls_.is_goal(at) ? 0 : calls_.bound(at);
  });
}

bool AdaptedDomain::dominates(const Problem& /*problem*/, StateView state, StateView other) const {
  return calls_.number_type().none_greater(state.last(resource_bytes_),
                                           other.last(resource_bytes_));
}

Layout AdaptedDomain::layout(const Problem& problem) const {
  if (reads_cells_) return {problem.rows, problem.cols, categories_};
  return Layout::moves(calling_python([&] { return nb::cast<int>(adapter_.attr("row_size")); }));
}

void AdaptedDomain::encode(const Problem& problem, StateView state, std::span<Cell> cells) const {
  if (!reads_cells_) return Domain::encode(problem, state, cells);
  if (cells_are_bytes_ && cells.size() == problem.context.size() + state.size()) {
    std::ranges::copy(state, std::ranges::copy(problem.context, cells.begin()).out);
    if (std::ranges::max(cells) < categories_) return;
  }
  calling_python([&] {
    const Arguments at = calls_.at(problem, state);
    copy_exactly(adapter_.attr("encode")(at.context, at.state), cells, "encode");
  });
}

void AdaptedDomain::encode_goal(const Problem& problem, std::span<Cell> cells) const {
  if (!reads_cells_) return Domain::encode(problem, problem.start, cells);
  if (!encodes_goal_) return Domain::encode_goal(problem, cells);
  calling_python([&] {
    copy_exactly(adapter_.attr("encode_goal")(calls_.context_of(problem)), cells, "encode_goal");
  });
}

void AdaptedDomain::features(const Problem& problem, StateView state, Move move,
                             std::span<float> row) const {
  if (row.empty()) return;
  calling_python(
      [&] { calls_.features(calls_.at(problem, state), label_of(problem, state, move), row); });
}

Demonstration AdaptedDomain::demonstrate(Rng& rng) const {
  if (!demonstrates_) return Domain::demonstrate(rng);
  return calling_python([&]() -> Demonstration {
    const nb::object both = adapter_.attr("demonstrate")(rng.next());
    const auto problem = nb::cast<Problem>(both[0]);
    return {problem, plan_of(problem, both[1])};
  });
}

Problem AdaptedDomain::generate(Rng& rng) const {
  if (!generates_) return Domain::generate(rng);
  return calling_python([&] { return nb::cast<Problem>(adapter_.attr("generate")(rng.next())); });
}

std::optional<State> AdaptedDomain::goal_state(const Problem& problem) const {
  return calling_python([&]() -> std::optional<State> {
    const nb::object goal = adapter_.attr("goal_state")(calls_.context_of(problem));
    return goal.is_none() ? std::nullopt
                          : std::optional(from_bytes<std::uint8_t>(nb::cast<nb::bytes>(goal)));
  });
}

std::unique_ptr<Heuristic> AdaptedDomain::plain_heuristic() const {
  if (!calls_.has_plain_heuristic()) return Domain::plain_heuristic();
  return std::make_unique<OwnHeuristic>(calls_);
}

std::unique_ptr<Expander> AdaptedDomain::expander(const Problem& problem) const {
  return std::make_unique<AdaptedExpander>(*this, problem);
}

}  // namespace crtr::python

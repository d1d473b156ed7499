#include "compiled_domain.h"

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>

namespace crtr::python {
namespace {

// `_native.py` has the other side of these three.
enum class Question : std::uint8_t { is_goal, plain_heuristic, moves, branches };

struct MoveFacts {
  double number, cost, reaches_goal, bound;
};

/// Returns whether the state is a goal, or how many moves it has, or -1 for any fault. It writes
/// down no more than `room` moves. The plain heuristic's answer goes to the first value of `rows`.
using CompiledRules = std::int64_t (*)(std::int64_t question, const void* context,
                                       const void* state, std::int64_t values, std::int64_t room,
                                       MoveFacts* facts, void* children, float* rows,
                                       std::int64_t row_size);

struct CompiledProblem {
  CompiledRules rules = nullptr;
  std::vector<std::uint64_t> context;
};

struct CompiledListing : Listing {
  std::vector<MoveFacts> facts;
  std::vector<float> rows;
};

class CompiledDomain final : public AdaptedDomain {
 public:
  using AdaptedDomain::AdaptedDomain;

  bool serves_threads() const override { return true; }

  bool apply(const Problem& problem, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    const CompiledListing& listing = list(problem, *compiled(problem), state, Question::moves, 0);
    const Listing::Entry* const entry = listing.find(move);
    if (entry != nullptr) std::ranges::copy(listing.child(*entry), child.begin());
    return entry != nullptr;
  }

  void expand(const Problem& problem, StateView state, Successors& out) const override {
    list(problem, *compiled(problem), state, Question::moves, 0).append_to(out);
  }

  Cost move_cost(const Problem& problem, StateView state, Move move) const override {
    const CompiledListing& listing = list(problem, *compiled(problem), state, Question::moves, 0);
    const Listing::Entry* const entry = listing.find(move);
    if (entry == nullptr) explain_fault(problem, state);
    return listing.facts[entry->place].cost;
  }

  bool is_goal(const Problem& problem, StateView state) const override {
    CompiledListing unused;
    return ask(problem, *compiled(problem), state, Question::is_goal, 0, unused) != 0;
  }

  std::unique_ptr<Expander> expander(const Problem& problem) const override;
  std::unique_ptr<Heuristic> plain_heuristic() const override;

  void estimate(const Query& query) const {
    const auto code = compiled(*query.problem);
    const std::size_t size = query.problem->start.size();
    CompiledListing answer;
    answer.rows.resize(1);
    for (std::size_t i = 0; i < query.count(); ++i) {
      const StateView state = query.states.subspan(i * size, size);
      ask(*query.problem, *code, state, Question::plain_heuristic, 1, answer);
      query.distances[i] = answer.rows[0];
    }
  }

  std::shared_ptr<const CompiledProblem> compiled(const Problem& problem) const {
    constexpr std::size_t kMostKept = 64;
    {
      const std::scoped_lock lock(mutex_);
      if (const auto found = kept_.find(problem.context); found != kept_.end())
        return found->second;
    }
    auto made = calling_python([&] {
      const auto [address, context] = nb::cast<std::tuple<std::uintptr_t, nb::bytes>>(
          adapter().attr("compile")(calls().context_of(problem)));
      return std::make_shared<const CompiledProblem>(CompiledProblem{
          std::bit_cast<CompiledRules>(address), from_bytes<std::uint64_t>(context)});
    });
    const std::scoped_lock lock(mutex_);
    if (kept_.size() == kMostKept) kept_.clear();
    return kept_[problem.context] = std::move(made);
  }

  /// The listing lasts until this thread asks for another.
  const CompiledListing& list(const Problem& problem, const CompiledProblem& code, StateView state,
                              Question question, std::size_t row_size) const {
    thread_local CompiledListing out;
    out.entries.clear();
    if (question == Question::moves && ends_at(problem, state)) return out;
    std::size_t count = out.facts.size();
    do {
      if (count > kMostMoves) explain_fault(problem, state);
      out.facts.resize(count);
      out.children.resize(count * state.size());
      out.rows.resize(count * row_size);
      count = ask(problem, code, state, question, row_size, out);
    } while (count > out.facts.size());
    out.state_size = state.size();
    for (std::size_t place = 0; place < count; ++place)
      out.entries.push_back({static_cast<Move>(out.facts[place].number), place});
    out.settle([&](std::size_t /*first*/, std::size_t /*second*/) {
      if (calls().named_moves() > 0) explain_fault(problem, state);
    });
    if (calls().numbers_anew()) out.close_gaps();
    return out;
  }

 private:
  std::size_t ask(const Problem& problem, const CompiledProblem& code, StateView state,
                  Question question, std::size_t row_size, CompiledListing& out) const {
    // A copy, since Numba counts on values that are aligned.
    thread_local State aligned;
    aligned.assign(state.begin(), state.end());
    const std::int64_t answer =
        code.rules(static_cast<std::int64_t>(question), code.context.data(), aligned.data(),
                   state.size() / calls().number_type().size(), out.facts.size(), out.facts.data(),
                   out.children.data(), out.rows.data(), row_size);
    if (answer < 0) explain_fault(problem, state);
    return answer;
  }

  /// Compiled code cannot say what went wrong, but the plain methods will.
  [[noreturn]] void explain_fault(const Problem& problem, StateView state) const {
    Branches unused;
    if (has_features()) unused.rows.layout = layout(problem);
    calling_python([&] { calls().plain_heuristic(calls().at(problem, state)); });
    if (!AdaptedDomain::is_goal(problem, state))
      AdaptedExpander(*this, problem).expand(state, unused);
    fail("{}'s methods fail when they are compiled, in a state where plain Python does not",
         name());
  }

  mutable std::mutex mutex_;
  mutable std::map<std::vector<std::uint8_t>, std::shared_ptr<const CompiledProblem>> kept_;
};

class CompiledExpander final : public AdaptedExpander {
 public:
  CompiledExpander(const CompiledDomain& domain, const Problem& problem)
      : AdaptedExpander(domain, problem), rules_(domain), code_(domain.compiled(problem)) {}

  void expand(StateView states, Branches& out) const override {
    const std::size_t size = problem_.start.size();
    const std::size_t row_size = std::max(out.rows.layout.cols - Layout::kCostColumns, 0);
    for (; !states.empty(); states = states.subspan(size)) {
      const CompiledListing& listing =
          rules_.list(problem_, *code_, states.first(size), Question::branches, row_size);
      for (const Listing::Entry& entry : listing.entries) {
        const MoveFacts& facts = listing.facts[entry.place];
        if (facts.bound == kNoPlan) continue;
        const Cost bound = std::max<Cost>(facts.bound, 0);
        const std::span<float> row = out.add({.cost = facts.cost,
                                              .bound = bound,
                                              .estimate = bound,
                                              .move = entry.move,
                                              .reaches_goal = facts.reaches_goal != 0});
        std::copy_n(listing.rows.data() + entry.place * row_size, row.size(), row.begin());
        const StateView child = listing.child(entry);
        out.children.insert(out.children.end(), child.begin(), child.end());
      }
      out.end_state();
    }
  }

 private:
  const CompiledDomain& rules_;
  std::shared_ptr<const CompiledProblem> code_;
};

class CompiledHeuristic final : public Heuristic {
 public:
  explicit CompiledHeuristic(const CompiledDomain& domain) : domain_(domain) {}

  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) domain_.estimate(query);
  }

 private:
  const CompiledDomain& domain_;
};

std::unique_ptr<Heuristic> CompiledDomain::plain_heuristic() const {
  if (!calls().has_plain_heuristic()) return AdaptedDomain::plain_heuristic();
  return std::make_unique<CompiledHeuristic>(*this);
}

std::unique_ptr<Expander> CompiledDomain::expander(const Problem& problem) const {
  return std::make_unique<CompiledExpander>(*this, problem);
}

}  // namespace

std::shared_ptr<Domain> compile_domain(nb::object adapter) {
  return std::make_shared<CompiledDomain>(std::move(adapter));
}

}  // namespace crtr::python

// Chooses a puzzle's order of slots by trying some, and keeps the methods that were worked out.
#include <algorithm>
#include <deque>
#include <mutex>
#include <numeric>

#include "core/fail.h"
#include "core/watch.h"
#include "method/stage_beam.h"

namespace crtr::method {
namespace {

constexpr std::size_t kMacrosToTry = 300;
constexpr std::size_t kLongestMacro = 16'384;

double mean_length(const Method& method, Purpose purpose, const std::vector<Looks>& states) {
  constexpr std::size_t kWidth = 32;
  std::vector<std::size_t> lengths;
  for (const Looks& state : states) {
    const std::optional<Word> plan = purpose == Purpose::search
                                         ? StageBeam(method, kWidth).solve(state)
                                         : method.plain_plan(state);
    lengths.push_back(plan ? plan->size() : kLongestMacro);
  }
  return std::accumulate(lengths.begin(), lengths.end(), 0.0) / static_cast<double>(lengths.size());
}

/// Among those whose macros have at most `longest` moves. Throws Error if there is none.
Order best_order(const Pieces& pieces, const Words& words, Purpose purpose, std::size_t longest) {
  constexpr std::size_t kStates = 12;
  std::vector<Looks> states;
  std::optional<Order> best;
  double lowest = 0;
  std::exception_ptr failure;
  for (const Order& order : likely_orders(pieces)) {
    try {
      const Method method(pieces, words, order, {kMacrosToTry, longest});
      for (Rng rng(0); states.size() < kStates;) states.push_back(method.scrambled(rng));
      if (const double length = mean_length(method, purpose, states); !best || length < lowest)
        std::tie(best, lowest) = std::tie(order, length);
      // An order is given up once it needs a macro as long as another's whole plans.
      longest = std::min(longest, static_cast<std::size_t>(lowest));
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  if (!best) std::rethrow_exception(failure);
  return *best;
}

Order best_order(const Pieces& pieces, const Words& words, Purpose purpose) {
  // A poor order takes far longer to complete than a good one.
  constexpr std::size_t kLongestAtFirst = 400;
  try {
    return best_order(pieces, words, purpose, kLongestAtFirst);
  } catch (const Error&) {
    return best_order(pieces, words, purpose, kLongestMacro);
  }
}

std::shared_ptr<const Method> work_out(const Permutations& puzzle, Purpose purpose) {
  // The work on a macro grows with the stages.
  constexpr std::size_t kMostWork = 19'000'000;
  constexpr std::size_t kMostMacros = 6000;
  constexpr std::size_t kPlainMacros = 2000;
  const Pieces pieces(puzzle);
  const Words words(pieces);
  const std::size_t most = purpose == Purpose::search ? kMostMacros : kPlainMacros;
  const std::size_t macros =
      std::clamp(kMostWork / (1 + pieces.count() * pieces.count()), kMacrosToTry, most);
  return std::make_shared<const Method>(pieces, words, best_order(pieces, words, purpose),
                                        Effort{macros, kLongestMacro});
}

struct Kept {
  std::vector<std::vector<int>> moves;
  std::vector<Cell> goal;
  Purpose purpose;
  std::shared_ptr<const Method> method;
};

}  // namespace

std::shared_ptr<const Method> method_for(const Permutations& puzzle, Purpose purpose) {
  constexpr std::size_t kMostKept = 4;
  static std::timed_mutex mutex;
  static std::deque<Kept> kept;
  std::unique_lock lock(mutex, std::defer_lock);
  while (!lock.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(10)))
    check_stop();
  for (const Kept& each : kept) {
    if (each.purpose == purpose && each.goal == puzzle.goal && each.moves == puzzle.moves)
      return each.method;
  }
  kept.push_back({puzzle.moves, puzzle.goal, purpose, work_out(puzzle, purpose)});
  if (kept.size() > kMostKept) kept.pop_front();
  return kept.back().method;
}

}  // namespace crtr::method

#include "search/frontier/passes.h"

#include "core/watch.h"
#include "search/shorten.h"

namespace crtr {

Result search_once(Attempt& attempt, const SearchSettings& settings, Heuristic& heuristic,
                   const Score& score) {
  const Stopwatch clock;
  std::optional<FrontierSearch> search;
  try {
    search.emplace(attempt.rules(), attempt.problem(), settings, heuristic,
                   attempt.has_plan() ? attempt.cost() : FrontierSearch::kNoBound);
  } catch (const Error& error) {
    attempt.end(Status::invalid, error.what());
    return {.status = Status::invalid};
  }
  try {
    while (const auto query = search->propose()) {
      attempt.note_nodes(search->nodes());
      score(*query);
      search->accept();
    }
  } catch (const Stopped&) {
    search->give_up(std::string(kWasStopped));
    attempt.add(search->result());
    throw;
  }
  Result result = std::move(search->result());
  result.seconds = clock.seconds();
  attempt.add(result);
  return result;
}

void finish_plan(Attempt& attempt) {
  const std::int64_t room = shortener_room(attempt.settings(), attempt.problem());
  attempt.shorten(room);
  attempt.translate(room);
}

void search_frontier(Attempt& attempt, Heuristic& heuristic, const Score& score) {
  search_once(attempt, attempt.settings(), heuristic, score);
  finish_plan(attempt);
}

}  // namespace crtr

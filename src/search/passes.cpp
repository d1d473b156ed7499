#include "search/passes.h"

#include "core/watch.h"
#include "search/shorten.h"

namespace crtr {

Result search_once(Attempt& attempt, const SearchSettings& settings, Heuristic& heuristic,
                   const Score& score) {
  const Stopwatch clock;
  std::optional<Search> search;
  try {
    search.emplace(attempt.domain(), attempt.problem(), settings, heuristic,
                   attempt.has_plan() ? attempt.cost() : Search::kNoBound);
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

}  // namespace crtr

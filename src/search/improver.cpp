#include "search/improver.h"

#include <algorithm>

#include "core/watch.h"
#include "search/lazy/lazy_search.h"
#include "search/shorten.h"

namespace crtr {
namespace {

constexpr int kWidestBeam = 1 << 24;
constexpr double kGrowth = 4;
/// Of the time left, so that a beam that is cut to fit it does end.
constexpr double kSafeShare = 0.85;
constexpr double kWeightKept = 0.75;
/// The shortener's budget grows for as long as it takes less than this share of a pass.
constexpr double kShortenerShare = 0.2;

}  // namespace

Improver::Improver(const Domain& domain, const Problem& problem, const SearchSettings& settings,
                   Heuristic& heuristic, Score score)
    : domain_(domain),
      problem_(problem),
      settings_(settings),
      heuristic_(heuristic),
      score_(std::move(score)) {
  settings_.seconds -= domain.seconds_to_read(problem);
  if (settings.shorten < 0)
    settings_.shorten = SearchSettings::defaults_for(Algorithm::beam).shortener_budget();
}

void Improver::run() {
  run_within(settings_.seconds, [&] {
    for (bool more = settings_.algorithm != Algorithm::lazy || search_lazily(); more;) {
      const Result last = search();
      if (last.status == Status::solved) take(last.plan);
      if (best_.status == Status::solved) {
        const Stopwatch shortening;
        take(shorten(domain_, problem_, best_.plan, shortener_room(settings_, problem_)));
        if (kGrowth * shortening.seconds() < kShortenerShare * last.seconds)
          settings_.shorten = std::min<std::int64_t>(4 * settings_.shorten, 1e9);
      }
      more = widen(last);
      if (!more && best_.status != Status::solved)
        std::tie(best_.status, best_.reason) = std::tie(last.status, last.reason);
    }
  });
}

bool Improver::search_lazily() {
  LazySearch search(domain_, problem_, settings_, heuristic_);
  try {
    search.run();
  } catch (const Stopped&) {
    best_ = search.result();
    throw;
  }
  best_ = search.result();
  settings_.algorithm = Algorithm::astar;
  return best_.status == Status::solved && best_.cost > 0;
}

Result Improver::search() {
  const Stopwatch clock;
  Search search(domain_, problem_, settings_, heuristic_,
                best_.status == Status::solved ? best_.cost : Search::kNoBound);
  const auto count = [&] {
    best_.nodes += search.result().nodes;
    best_.expanded += search.result().expanded;
    best_.evaluated += search.result().evaluated;
  };
  try {
    while (const auto query = search.propose()) {
      score_(*query);
      search.accept();
    }
  } catch (const Stopped&) {
    search.give_up("");
    if (search.result().status == Status::solved) take(search.result().plan);
    count();
    throw;
  }
  count();
  search.result().seconds = clock.seconds();
  return search.result();
}

bool Improver::widen(const Result& last) {
  const bool solved = best_.status == Status::solved;
  const bool at_a_limit = last.nodes >= settings_.budget || last.reason == Search::kOutOfMemory;
  if (at_a_limit || (solved && best_.cost == 0)) return false;
  // Of all searches only A* finds a cheaper way to a state again, so only its proof counts for
  // costs.
  if (last.status == Status::unsolvable && (!solved || settings_.algorithm == Algorithm::astar))
    return false;
  const bool stays_a_beam = !domain_.has_move_costs() &&
                            (settings_.algorithm == Algorithm::beam ||
                             settings_.algorithm == Algorithm::greedy || heuristic_.rates_moves());
  settings_.top_k = 0;
  if (!stays_a_beam) {
    settings_.weight *=
        std::exchange(settings_.algorithm, Algorithm::astar) == Algorithm::astar ? kWeightKept : 1;
    return true;
  }
  // One wide beam beats two of half its width, so the last pass takes all the time that is left.
  const double room = kSafeShare * (settings_.seconds - clock_.seconds()) / last.seconds;
  const double factor = room > kGrowth + kGrowth * kGrowth ? kGrowth : room;
  const auto width = static_cast<double>(Search::nodes_per_round(settings_));
  if (factor * width < width + 1 || width >= kWidestBeam) return false;
  settings_.algorithm = Algorithm::beam;
  settings_.width = static_cast<int>(std::min<double>(factor * width, kWidestBeam));
  return true;
}

}  // namespace crtr

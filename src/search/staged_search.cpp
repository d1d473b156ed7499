#include "search/staged_search.h"

#include <algorithm>

#include "core/watch.h"
#include "method/stage_beam.h"
#include "search/frontier/passes.h"

namespace crtr {
namespace {

constexpr std::string_view kNoMacroFits =
    "no macro fits at some stage, so no moves seem to lead to the goal";

class StagedSearch {
 public:
  StagedSearch(Attempt& attempt, Heuristic& heuristic, const Score& score, Permutations puzzle)
      : attempt_(attempt),
        heuristic_(heuristic),
        score_(score),
        puzzle_(std::move(puzzle)),
        method_(method::method_for(puzzle_, method::Purpose::search)),
        goal_(heuristic.take_goal(attempt.problem())) {}

  /// The narrow beams take a fifteenth of the time, and leave a plan if the last is cut short.
  void run() {
    constexpr double kUsualWidth = 32768;
    constexpr double kWidening = 16;
    /// Of the time left, so that a beam that is cut to fit it does end.
    constexpr double kShareUsed = 0.75;
    const SearchSettings& settings = attempt_.settings();
    std::vector<Cell> labels(puzzle_.goal.size());
    puzzle_.read(attempt_.problem().start, labels);
    const std::optional<method::Looks> start = method_->pieces().looks_of(labels);
    const double stages = static_cast<double>(method_->stages().size()) + 1;
    const double widest =
        std::min(kShareUsed * settings.memory_mb * (1 << 20) /
                     static_cast<double>(method::StageBeam::bytes_for_one(*method_)),
                 (1 - 1 / kWidening) * static_cast<double>(settings.budget) / stages);
    const double usual = std::min(settings.width > 0 ? settings.width : kUsualWidth, widest);
    attempt_.end(Status::gave_up, start && usual < 1 ? kOutOfNodes : kNoMacroFits);
    double width = usual;
    while (width >= kWidening * kWidening) width /= kWidening;
    while (start && width >= 1) {
      const Stopwatch clock;
      search(*start, static_cast<std::size_t>(width));
      const double left = static_cast<double>(settings.budget - nodes_) / stages;
      const double in_time = width * kShareUsed * attempt_.seconds_left() / clock.seconds();
      const double next =
          std::min({width * kWidening, settings.improve ? widest : usual, left, in_time});
      if (next < 1.5 * width) break;
      width = next;
    }
    finish_plan(attempt_);
  }

 private:
  void search(const method::Looks& start, std::size_t width) {
    method::StageBeam::Rate rate;
    if (!heuristic_.is_blind())
      rate = [&](auto looks, auto estimates) { estimate(looks, estimates); };
    method::StageBeam beam(*method_, width, rate);
    const std::optional<method::Word> word = beam.solve(start);
    Result result{.nodes = beam.stored(),
                  .expanded = beam.expanded(),
                  .evaluated = std::exchange(evaluated_, 0),
                  .reason = std::string(kNoMacroFits)};
    nodes_ += result.nodes;
    if (word) result.plan.assign(word->begin(), word->end());
    // The method does not see the labels that no move can change.
    const Problem& problem = attempt_.problem();
    if (word && attempt_.rules().is_goal(problem, end_of(attempt_.rules(), problem, result.plan)))
      result.status = Status::solved;
    attempt_.add(std::move(result));
  }

  void estimate(std::span<const method::Look> looks, std::span<float> estimates) {
    constexpr std::size_t kAtOnce = 1024;
    const std::size_t points = method_->pieces().points();
    const std::size_t size = attempt_.problem().start.size();
    std::vector<Cell> labels = puzzle_.goal;
    for (std::size_t first = 0; first < estimates.size(); first += kAtOnce) {
      check_stop();
      const auto part = estimates.subspan(first, std::min(kAtOnce, estimates.size() - first));
      states_.resize(part.size() * size);
      for (std::size_t i = 0; i < part.size(); ++i) {
        method_->pieces().write(looks.subspan((first + i) * points, points), labels);
        puzzle_.write(labels, std::span(states_).subspan(i * size, size));
      }
      score_({&attempt_.problem(), &goal_, states_, part});
    }
    for (float& each : estimates) each = heuristic_.to_moves(goal_, each);
    evaluated_ += std::ssize(estimates);
  }

  Attempt& attempt_;
  Heuristic& heuristic_;
  const Score& score_;
  Permutations puzzle_;
  std::shared_ptr<const method::Method> method_;
  Goal goal_;
  State states_;
  std::int64_t nodes_ = 0;
  std::int64_t evaluated_ = 0;
};

}  // namespace

void search_by_stages(Attempt& attempt, Heuristic& heuristic, const Score& score) {
  std::optional<Permutations> puzzle = attempt.guidance().permutations(attempt.problem());
  if (!puzzle)
    return attempt.end(Status::invalid,
                       "the search by stages needs a puzzle whose moves are permutations, and its "
                       "usual goal or a renaming of that");
  if (heuristic.rates_moves())
    return attempt.end(Status::invalid, "the search by stages needs a distance, and not a policy");
  std::optional<StagedSearch> search;
  try {
    search.emplace(attempt, heuristic, score, std::move(*puzzle));
  } catch (const Error& error) {
    return attempt.end(Status::invalid, error.what());
  }
  search->run();
}

}  // namespace crtr

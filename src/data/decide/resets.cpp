#include "core/watch.h"
#include "data/decide/collection.h"
#include "data/decide/jumps.h"
#include "data/decide/tracks.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

constexpr std::size_t kShortestPiece = 3;

/// An environment that resets itself reports the next start in place of the last state.
bool ends_with_next_start(const Collection& all, const Jump& jump) {
  return jump.kind == Jump::Kind::homewards && jump.step + 1 == all.length(jump.episode) &&
         jump.step >= kShortestPiece;
}

/// `cuts` are in order. A piece of one step at the end is dropped.
void cut_at(Collection& all, const std::vector<Jump>& cuts) {
  std::vector<Collection::Piece> pieces;
  auto cut = cuts.begin();
  for (std::size_t episode = 0; episode < all.episodes.size(); ++episode) {
    const std::size_t before = pieces.size();
    std::size_t first = 0;
    const auto add = [&](std::size_t end) {
      pieces.push_back({episode, whole_track(all.starts[episode] + first, end - first)});
      if (first > 0) pieces.back().steps.id = fmt::format("#{}", pieces.size() - before);
      first = end;
    };
    for (; cut != cuts.end() && cut->episode == episode; ++cut) add(cut->step);
    if (first == 0 || first + 1 < all.length(episode)) add(all.length(episode));
    // There is no telling which of the pieces a label is about.
    if (pieces.size() > before + 1) all.episodes[episode].success.reset();
  }
  all.rearrange(pieces);
}

/// The mean of how much a column changes in `lag` steps, in the beginnings of some episodes.
double mean_change(const std::vector<std::vector<double>>& episodes, std::size_t width,
                   std::size_t column, std::size_t lag) {
  double sum = 0;
  double count = 0;
  for (const std::vector<double>& rows : episodes) {
    for (std::size_t at = column + lag * width; at < rows.size(); at += width, ++count)
      sum += std::abs(rows[at] - rows[at - lag * width]);
  }
  return sum / count;
}

}  // namespace

void cut_at_resets(Collection& all, const ReadOptions& options, Notes& notes) {
  const Choices choices = options.settled();
  if (choices.assumes(Assumption::no_resets)) return;
  const std::vector<Jump> jumps = find_jumps(all.steps.value(), all.starts);
  const bool is_told = choices.assumes(Assumption::resets);
  // An episode that is to be judged may well fall back to its start.
  const bool trusts_marks = options.earlier || options.has_no_options ||
                            choices.episode_columns == std::vector{std::string(kNone)};
  const auto strays = std::ranges::count_if(
      jumps, [&](const Jump& jump) { return ends_with_next_start(all, jump); });
  const bool drops_strays = strays > 1 && 2 * strays >= std::ssize(all.episodes);
  // Where lesser jumps are common, as with velocities, the great ones are more of the same.
  const bool is_jumpy = std::ranges::count(jumps, Jump::Kind::slight, &Jump::kind) >
                        2 * std::ranges::count_if(jumps, [](const Jump& jump) {
                          return jump.kind >= Jump::Kind::whole;
                        });
  std::vector<Jump> cuts;
  std::vector<Jump> others;
  for (const Jump& jump : jumps) {
    const std::size_t since =
        !cuts.empty() && cuts.back().episode == jump.episode ? cuts.back().step : 0;
    const bool is_inside = jump.step >= since + kShortestPiece &&
                           jump.step + kShortestPiece <= all.length(jump.episode);
    const bool is_reset = is_inside && (is_told ? jump.kind >= Jump::Kind::slight
                                                : jump.kind >= Jump::Kind::whole && !is_jumpy);
    const bool cuts_here = (is_reset && (is_told || all.episodes[jump.episode].is_flagged)) ||
                           (drops_strays && ends_with_next_start(all, jump));
    if (is_reset && !cuts_here && !trusts_marks)
      fail(
          "the state jumps at {}, as at a reset that the file does not mark; say --assume resets "
          "to start a new episode at each such jump, or --assume no-resets to keep them",
          all.place_of(jump.episode, jump.step));
    (cuts_here ? cuts : others).push_back(jump);
  }
  if (!others.empty()) {
    notes.warn(fmt::format(
        "the state makes {} of many usual steps, first at {}, which may be a fault in the "
        "recording; if they are resets, say --assume resets",
        counted(others.size(), "jump"), all.place_of(others[0].episode, others[0].step)));
  }
  if (cuts.empty()) return;
  const std::size_t resets = cuts.size() - (drops_strays ? strays : 0);
  if (resets > 0)
    notes.episodes(fmt::format("cut at {} that nothing marks", counted(resets, "reset")));
  if (drops_strays) notes.episodes("less a last step that is the next start");
  cut_at(all, cuts);
}

void check_one_source(const Collection& all) {
  constexpr std::size_t kEpisodesLooked = 8;
  constexpr std::size_t kStepsLooked = 512;
  constexpr std::size_t kColumnsLooked = 32;
  constexpr std::size_t kMostSources = 64;
  constexpr std::size_t kFewestRounds = 8;
  constexpr std::size_t kValuesLooked = 1 << 20;
  const StepStore& store = all.steps.value();
  const std::size_t width = store.width();
  std::vector<std::vector<double>> episodes;
  std::size_t longest = 0;
  for (std::size_t episode = 0; episode < std::min(all.episodes.size(), kEpisodesLooked);
       ++episode) {
    const std::size_t steps = std::min({all.length(episode), kStepsLooked, kValuesLooked / width});
    store.read(all.starts[episode], steps, episodes.emplace_back());
    longest = std::max(longest, steps);
  }
  for (std::size_t sources = 2; sources <= std::min(kMostSources, longest / kFewestRounds);
       ++sources) {
    check_stop();
    std::size_t varying = 0;
    std::size_t alternating = 0;
    for (std::size_t column = 0; column < std::min(width, kColumnsLooked); ++column) {
      const double next = mean_change(episodes, width, column, 1);
      const double own = mean_change(episodes, width, column, sources);
      varying += next > 0 ? 1 : 0;
      // What goes round smoothly also comes back, but moves twice as far in two steps as in one.
      alternating +=
          own > 0 && next > 3 * own && mean_change(episodes, width, column, 2) < 1.6 * next ? 1 : 0;
    }
    if (2 * alternating > varying)
      fail(
          "the steps seem to come from {} sources in turn, as each is most like the one {} before "
          "it; add what tells the sources apart to --episode-column, or say --time-column none to "
          "take the steps as they are",
          sources, sources);
  }
}

}  // namespace crtr::data

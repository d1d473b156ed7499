#include "core/watch.h"
#include "data/decide/collection.h"
#include "io/bytes.h"
#include "text/user_names.h"

namespace crtr::data {
namespace {

using Episode = Collection::Episode;

/// A recorder's loop wanders by less, and so do people's speeds.
bool differ(double rate, double other) {
  constexpr double kTolerated = 1.3;
  return std::max(rate, other) > kTolerated * std::min(rate, other);
}

/// One whose rate is another, if it says so itself or over a tenth of those with a rate are like
/// it.
const Episode* find_other_rate(const Collection& all, double rate) {
  const Episode* first = nullptr;
  std::size_t known = 0;
  std::size_t others = 0;
  for (const Episode& episode : all.episodes) {
    known += episode.rate > 0 ? 1 : 0;
    if (episode.rate == 0 || !differ(episode.rate, rate)) continue;
    if (episode.is_rate_declared) return &episode;
    if (others++ == 0) first = &episode;
  }
  return 10 * others > known ? first : nullptr;
}

/// Fewer steps are some of the file's own, and more lie on straight lines between those.
void resample(Collection& all, double fps) {
  constexpr double kMostAdded = 100;
  const StepStore& old = all.steps.value();
  StepStore store(old.width());
  const auto frames = std::make_shared<Spool>(limits::kMegabyte);
  std::vector<std::size_t> starts{0};
  std::vector<double> rows;
  for (std::size_t episode = 0; episode < all.episodes.size(); ++episode) {
    double& rate = all.episodes[episode].rate;
    const double scale = rate > 0 ? fps / rate : 1;
    if (scale > kMostAdded)
      fail("--fps {} is over {} times the files' own rate of {:.4g}", fps, kMostAdded, rate);
    const auto last = static_cast<double>(all.length(episode) - 1);
    const double gaps = std::max(std::min(last, 1.0), std::round(last * scale));
    for (std::size_t step = 0; static_cast<double>(step) <= gaps; ++step) {
      check_stop_at(store.count());
      const double place = gaps == 0 ? 0 : static_cast<double>(step) * last / gaps;
      const bool is_between = gaps > last && place != std::floor(place) && !all.cells.categorical();
      const std::size_t nearest = all.starts[episode] + std::lround(place);
      old.read(is_between ? all.starts[episode] + static_cast<std::size_t>(place) : nearest,
               is_between ? 2 : 1, rows);
      for (std::size_t i = 0; is_between && i < old.width(); ++i)
        rows[i] = std::lerp(rows[i], rows[old.width() + i], place - std::floor(place));
      store.add(std::span(rows).first(old.width()));
      if (!all.has_frames()) continue;
      Provenance::Frame frame;
      all.frames->read(nearest * sizeof frame, std::as_writable_bytes(std::span(&frame, 1)));
      frames->append(bytes_of<Provenance::Frame>({&frame, 1}));
    }
    starts.push_back(store.count());
    if (rate > 0) rate = fps;
  }
  all.steps = std::move(store);
  all.frames = frames;
  all.starts = std::move(starts);
}

}  // namespace

double settle_rate(Collection& all, const ReadOptions& options, Notes& notes) {
  const Choices choices = options.settled();
  std::vector<double> rates;
  for (const Episode& episode : all.episodes) {
    if (episode.rate > 0) rates.push_back(episode.rate);
  }
  if (rates.empty() && options.choices.fps > 0)
    fail(
        "--fps needs the files' own rate, but they have neither an fps nor a clock in a known "
        "unit");
  if (rates.empty()) return 0;
  if (choices.fps > 0) {
    resample(all, choices.fps);
    notes.order(fmt::format("resampled to {} steps a second", choices.fps));
    rates = {choices.fps};
  }
  const auto middle = rates.begin() + std::ssize(rates) / 2;
  std::ranges::nth_element(rates, middle);
  const bool is_models = options.earlier && options.earlier->rate > 0;
  const double rate = is_models ? options.earlier->rate : *middle;
  const Episode* other = find_other_rate(all, rate);
  if (other == nullptr) return rate;
  // A measured rate that differs from one episode to the next may be a share of the episode.
  if (options.has_no_options || choices.assumes(Assumption::same_rate) ||
      (!is_models && !other->is_rate_declared))
    return 0;
  fail(
      "episode {0}{1} has {2:.4g} steps a second, but {3} {4:.4g}, so its pace would be misjudged; "
      "say --fps {4:.4g} to resample it, or --assume same-rate to take each step as it is",
      shown_name(other->id),
      all.files.size() > 1 ? " of " + shown_name(all.files[other->file]) : "", other->rate,
      is_models ? "the model learnt at" : "others have", rate);
}

}  // namespace crtr::data

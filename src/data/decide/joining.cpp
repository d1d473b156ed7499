#include <map>

#include "core/watch.h"
#include "data/decide/collection.h"
#include "data/decide/inspection.h"
#include "data/decide/times.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::data {
namespace {

using Episodes = std::vector<std::size_t>;

/// Finds the episodes that are pieces of one, since a table was split into files by its size.
class Joiner {
 public:
  explicit Joiner(Collection& all)
      : all_(all), store_(all.steps.value()), seen_(store_, all.starts) {
    for (std::size_t episode = 0; episode < all.episodes.size(); ++episode) {
      pieces_.push_back(all.whole(episode));
      heads_.push_back(episode);
      if (episode > 0 && !crosses_files(episode - 1, episode)) has_full_files_ = true;
    }
  }

  /// Drops those that repeat an earlier one of `same_id` from the same folder. Returns how many.
  std::size_t drop_copies(Episodes& same_id) {
    constexpr std::size_t kMostCompared = 4;
    Episodes kept;
    for (const std::size_t episode : same_id) {
      const bool is_copy =
          std::ranges::any_of(std::span(kept).last(std::min(kept.size(), kMostCompared)),
                              [&](std::size_t earlier) { return is_copy_of(earlier, episode); });
      if (is_copy) pieces_[episode].steps = {};
      if (!is_copy) kept.push_back(episode);
    }
    return std::exchange(same_id, kept).size() - kept.size();
  }

  void join_keyed(const Episodes& same_id) {
    if (join_shuffled(same_id)) return;
    // The ids number the episodes through all the files, and do not start anew in each.
    const bool is_one_run = has_full_files_ && same_id.back() - same_id[0] + 1 == same_id.size();
    for (std::size_t i = 1; i < same_id.size(); ++i) {
      const std::size_t earlier = same_id[i - 1];
      const std::size_t later = same_id[i];
      const std::vector<double> before = times_of(earlier);
      const std::vector<double> after = times_of(later);
      const bool is_timed = !before.empty() && !after.empty();
      if (!crosses_files(earlier, later)) continue;
      if (is_timed && comes_next(after, before) && !leaps(later, earlier)) {
        join(earlier, later, true);
      } else if ((is_timed ? comes_next(before, after) || (is_one_run && after[0] > before.back())
                           : is_one_run) &&
                 !leaps(earlier, later)) {
        join(earlier, later, false);
      }
    }
  }

  /// With no ids, the values must go on much more smoothly than from one episode to the next.
  void join_open_ends() {
    constexpr std::size_t kMostCompared = 200;
    std::vector<double> resets;
    for (std::size_t next = 1; next < pieces_.size() && resets.size() < kMostCompared; ++next) {
      if (!crosses_files(next - 1, next)) resets.push_back(seam(next - 1, next));
    }
    if (resets.empty()) return;
    const auto middle = resets.begin() + std::ssize(resets) / 2;
    std::ranges::nth_element(resets, middle);
    for (std::size_t next = 1; next < pieces_.size(); ++next) {
      const Collection::Episode& later = all_.episodes[next];
      if (!all_.episodes[next - 1].is_open || later.is_keyed || !crosses_files(next - 1, next) ||
          pieces_[next].steps.stretches.empty() ||
          pieces_[heads_[next - 1]].steps.stretches.empty())
        continue;
      const std::vector<double> before = times_of(next - 1);
      const std::vector<double> after = times_of(next);
      const bool is_timed = !before.empty() && !after.empty();
      const bool starts_over = is_timed && after[0] <= before.back();
      const bool counts_on =
          is_timed && !later.is_flagged && comes_next(before, after) && !leaps(next - 1, next);
      if (counts_on || (!starts_over && 3 * seam(next - 1, next) < *middle))
        join(next - 1, next, false);
    }
  }

  std::size_t joins() const { return joins_; }

  void finish() {
    std::erase_if(pieces_,
                  [](const Collection::Piece& piece) { return piece.steps.stretches.empty(); });
    if (pieces_.size() < all_.episodes.size()) all_.rearrange(pieces_);
  }

 private:
  bool crosses_files(std::size_t one, std::size_t other) const {
    return all_.episodes[one].file != all_.episodes[other].file;
  }

  /// Empty if it has none.
  std::vector<double> times_of(std::size_t episode) const {
    check_stop();
    if (all_.times->size() != all_.starts.back() * sizeof(double)) return {};
    std::vector<double> times(all_.length(episode));
    all_.times->read(all_.starts[episode] * sizeof(double),
                     std::as_writable_bytes(std::span(times)));
    return std::ranges::all_of(times, [](double time) { return std::isfinite(time); })
               ? times
               : std::vector<double>();
  }

  static bool comes_next(const std::vector<double>& before, const std::vector<double>& after) {
    constexpr double kUsualGaps = 2.5;
    const std::vector<double>& longer = before.size() > after.size() ? before : after;
    const double gap = after[0] - before.back();
    return gap > 0 && longer.size() > 1 && gap < kUsualGaps * usual_gap(longer);
  }

  /// From one episode's last step to another's first, in usual steps.
  double seam(std::size_t earlier, std::size_t later) const {
    std::vector<double> last;
    std::vector<double> first;
    store_.read(all_.starts[earlier + 1] - 1, 1, last);
    store_.read(all_.starts[later], 1, first);
    double sum = 0;
    double moving = 0;
    for (std::size_t i = 0; i < last.size(); ++i) {
      if (!seen_.moves_often(i)) continue;
      sum += std::abs(first[i] - last[i]) / seen_.usual_change(i);
      ++moving;
    }
    return sum / std::max(moving, 1.0);
  }

  bool leaps(std::size_t earlier, std::size_t later) const {
    constexpr double kUsualSteps = 10;
    return seam(earlier, later) > kUsualSteps;
  }

  bool is_copy_of(std::size_t earlier, std::size_t later) const {
    const auto path_of = [&](std::size_t episode) {
      return all_.scopes[all_.episodes[episode].file].path;
    };
    if (path_of(earlier) != path_of(later) || all_.length(earlier) != all_.length(later) ||
        all_.length(later) < 2)
      return false;
    std::vector<double> one;
    std::vector<double> other;
    // Text may have rounded them.
    const auto are_alike = [](double a, double b) {
      return std::abs(a - b) <= 1e-6 * (1 + std::abs(a));
    };
    for (std::size_t step = 0; step < all_.length(later); ++step) {
      check_stop_at(step);
      store_.read(all_.starts[earlier] + step, 1, one);
      store_.read(all_.starts[later] + step, 1, other);
      if (!std::ranges::equal(one, other, are_alike)) return false;
    }
    return true;
  }

  /// Where rows were dealt out to the files at random, the times are even only all together.
  bool join_shuffled(const Episodes& same_id) {
    std::vector<std::pair<double, std::size_t>> steps;
    bool has_holes = false;
    for (const std::size_t episode : same_id) {
      const std::vector<double> times = times_of(episode);
      if (times.empty()) return false;
      for (std::size_t i = 0; i < times.size(); ++i)
        steps.emplace_back(times[i], all_.starts[episode] + i);
    }
    std::ranges::sort(steps);
    std::vector<double> times;
    Track track;
    for (const auto& [time, step] : steps) {
      times.push_back(time);
      track.add(step);
    }
    // Two recorders that ran at once take strict turns, and each is even by itself.
    for (const std::size_t episode : same_id) {
      const std::vector<double> own = times_of(episode);
      has_holes = has_holes || (own.size() > 1 && !is_evenly_spaced(own));
    }
    const bool counts_steps =
        usual_gap(times) == 1 && times.back() - times[0] + 1 == static_cast<double>(times.size());
    if (track.stretches.size() <= same_id.size() || !(has_holes || counts_steps) ||
        !is_evenly_spaced(times))
      return false;
    for (std::size_t i = 1; i < same_id.size(); ++i) join(same_id[0], same_id[i], false);
    pieces_[same_id[0]].steps = std::move(track);
    return true;
  }

  void join(std::size_t earlier, std::size_t later, bool in_front) {
    const std::size_t head = heads_[later] = heads_[earlier];
    std::vector<Track::Stretch>& stretches = pieces_[head].steps.stretches;
    const Track added = std::exchange(pieces_[later].steps, {});
    stretches.insert(in_front ? stretches.begin() : stretches.end(), added.stretches.begin(),
                     added.stretches.end());
    all_.episodes[head].success =
        std::max(all_.episodes[head].success, all_.episodes[later].success);
    all_.episodes[head].held_out =
        std::max(all_.episodes[head].held_out, all_.episodes[later].held_out);
    ++joins_;
  }

  Collection& all_;
  const StepStore& store_;
  Inspection seen_;
  std::vector<Collection::Piece> pieces_;
  Episodes heads_;               ///< The episode that each has become part of.
  bool has_full_files_ = false;  ///< Some file holds several episodes.
  std::size_t joins_ = 0;
};

}  // namespace

void join_across_files(Collection& all, Notes& notes) {
  if (all.files.size() < 2) return;
  std::map<std::string, Episodes> by_id;
  for (std::size_t episode = 0; episode < all.episodes.size(); ++episode) {
    check_stop_at(episode);
    by_id[all.episodes[episode].id].push_back(episode);
  }
  Joiner joiner(all);
  std::size_t copies = 0;
  std::string example;
  for (auto& [id, same_id] : by_id) {
    copies += joiner.drop_copies(same_id);
    if (copies > 0 && example.empty()) example = shown_name(id);
    std::erase_if(same_id, [&](std::size_t episode) { return !all.episodes[episode].is_keyed; });
    if (same_id.size() > 1) joiner.join_keyed(same_id);
  }
  joiner.join_open_ends();
  if (joiner.joins() > 0) notes.episodes("joined where they go on in another file");
  if (copies > 0)
    notes.warn(fmt::format("left out {} that the folder holds twice, such as {}",
                           counted(copies, "episode"), example));
  joiner.finish();
}

}  // namespace crtr::data

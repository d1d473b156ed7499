#include "data/decide/jumps.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/watch.h"

namespace crtr::data {
namespace {

using Row = std::span<const double>;

constexpr double kStepsInAJump = 8;
constexpr double kShareOfRange = 0.15;

/// Which values differ between two rows only in how they write the same rotation.
std::vector<bool> rewritten(Row before, Row after) {
  constexpr double kTolerance = 0.05;
  constexpr double kPi = std::numbers::pi;
  std::vector<bool> same(before.size());
  for (std::size_t i = 0; i < before.size(); ++i) {
    for (const double turn : {kPi, 2 * kPi, 180.0, 360.0})
      same[i] = same[i] || std::abs(std::abs(after[i] - before[i]) - turn) < kTolerance * turn;
    // A quaternion, and a rotation vector of half a turn.
    for (const auto& [count, square] : {std::pair<std::size_t, double>(4, 1), {3, kPi * kPi}}) {
      if (i + count > before.size()) continue;
      double product = 0;
      double norm = 0;
      for (std::size_t j = i; j < i + count; ++j) {
        product += before[j] * after[j];
        norm += before[j] * before[j];
      }
      if (std::abs(norm - square) < kTolerance * square &&
          std::abs(product + square) < 2 * kTolerance * square)
        std::fill_n(same.begin() + static_cast<std::ptrdiff_t>(i), count, true);
    }
  }
  return same;
}

class JumpFinder {
 public:
  JumpFinder(const StepStore& store, std::span<const std::size_t> starts)
      : store_(store),
        starts_(starts),
        seen_(store, starts),
        limits_(store.width(), HUGE_VAL),
        fine_limits_(limits_) {
    for (std::size_t i = 0; i < store.width(); ++i) {
      if (seen_.usual_change(i) == 0) continue;
      ++moving_;
      limits_[i] = std::max(kStepsInAJump * seen_.usual_change(i), kShareOfRange * seen_.range(i));
      // In short episodes the resets themselves are a good part of the usual change.
      if (!seen_.moves_often(i)) continue;
      ++smooth_;
      fine_limits_[i] =
          std::max(kStepsInAJump * seen_.calm_change(i), kShareOfRange * seen_.range(i));
    }
  }

  void add_jumps(std::size_t episode, std::vector<Jump>& found) {
    constexpr std::size_t kValuesAtOnce = 1 << 14;
    const std::size_t width = store_.width();
    const std::size_t at_once = std::max<std::size_t>(1, kValuesAtOnce / width);
    first_ = starts_[episode];
    length_ = starts_[episode + 1] - first_;
    beginning_ = row(0);
    std::vector<double> rows;
    for (std::size_t first = 1; first < length_ && moving_ > 0; first += at_once) {
      check_stop();
      store_.read(first_ + first - 1, std::min(at_once + 1, length_ - first + 1), rows);
      for (std::size_t i = 1; i * width < rows.size(); ++i) {
        const Row before = Row(rows).subspan((i - 1) * width, width);
        const Row after = Row(rows).subspan(i * width, width);
        const std::size_t step = first + i - 1;
        const std::optional<Jump::Kind> kind = judge(before, after, step);
        if (!kind) continue;
        const bool undoes =
            !found.empty() && found.back().episode == episode && is_undone(found.back().step, step);
        if (undoes) found.back().kind = Jump::Kind::glitch;
        found.push_back({episode, step, undoes ? Jump::Kind::glitch : *kind});
      }
    }
  }

 private:
  std::vector<double> row(std::size_t step) const {
    std::vector<double> values;
    store_.read(first_ + step, 1, values);
    return values;
  }

  static std::size_t count_over(Row before, Row after, const std::vector<double>& limits) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < limits.size(); ++i)
      count += std::abs(after[i] - before[i]) > limits[i] ? 1 : 0;
    return count;
  }

  static double distance(Row one, Row other, const std::vector<double>& limits) {
    double sum = 0;
    for (std::size_t i = 0; i < limits.size(); ++i) sum += std::abs(other[i] - one[i]) / limits[i];
    return sum;
  }

  /// A gripper may close at once, but not a good part of the state with it, and nor does that take
  /// the state most of the way back to its beginning.
  std::optional<Jump::Kind> judge(Row before, Row after, std::size_t step) const {
    const auto is_enough = [](std::size_t count, std::size_t all) {
      return count > 0 && count >= std::min<std::size_t>(all, 2);
    };
    if (!is_enough(count_over(before, after, limits_), moving_) &&
        !is_enough(count_over(before, after, fine_limits_), smooth_))
      return std::nullopt;
    const std::vector<bool> same = rewritten(before, after);
    std::vector<double> limits = limits_;
    std::vector<double> fine = fine_limits_;
    for (std::size_t i = 0; i < same.size(); ++i) {
      if (same[i]) limits[i] = fine[i] = HUGE_VAL;
    }
    const auto goes_home = [&](const std::vector<double>& scales) {
      // A single value is often near its beginning by chance.
      return (smooth_ > 1 ? 3 : 10) * distance(after, beginning_, scales) <
             distance(before, beginning_, scales);
    };
    const double leap = distance(before, after, fine);
    const bool is_sudden = (step < 2 || 4 * distance(row(step - 2), before, fine) < leap) &&
                           (step + 1 == length_ || 4 * distance(after, row(step + 1), fine) < leap);
    // The fine limits alone are evidence only together with the way home.
    const std::size_t finely = count_over(before, after, fine);
    const std::size_t jumped = count_over(before, after, limits);
    const bool is_clear = is_enough(jumped, moving_);
    if (is_sudden && is_enough(finely, smooth_) && goes_home(fine) &&
        (is_clear || 2 * finely > smooth_))
      return Jump::Kind::homewards;
    if (!is_clear) return std::nullopt;
    if (is_sudden && finely > 1 && 2 * finely > smooth_) return Jump::Kind::whole;
    return 3 * jumped >= moving_ || goes_home(limits) ? std::optional(Jump::Kind::slight)
                                                      : std::nullopt;
  }

  /// A sensor that drops out is soon back, or stands still until it is.
  bool is_undone(std::size_t away, std::size_t back) const {
    constexpr std::size_t kLongestGlitch = 10;
    return (back - away <= kLongestGlitch || row(away) == row(back - 1)) &&
           2 * distance(row(away - 1), row(back), limits_) <
               distance(row(away - 1), row(away), limits_);
  }

  const StepStore& store_;
  std::span<const std::size_t> starts_;
  Inspection seen_;
  /// Beyond which a value's change is a jump. The fine ones are only for values that move often.
  std::vector<double> limits_, fine_limits_;
  std::size_t moving_ = 0;
  std::size_t smooth_ = 0;
  std::size_t first_ = 0;  ///< Like the next two, of the episode in hand.
  std::size_t length_ = 0;
  std::vector<double> beginning_;
};

}  // namespace

std::vector<Jump> find_jumps(const StepStore& store, std::span<const std::size_t> starts) {
  JumpFinder finder(store, starts);
  std::vector<Jump> found;
  for (std::size_t episode = 0; episode + 1 < starts.size(); ++episode)
    finder.add_jumps(episode, found);
  return found;
}

}  // namespace crtr::data

#include "data/decide/inspection.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/watch.h"

namespace crtr::data {
namespace {

constexpr std::size_t kSampledValues = 1 << 20;
constexpr std::size_t kSampledSteps = 1 << 14;
constexpr std::size_t kSampledEpisodes = 100;
/// Fewer changes than this may be even by chance.
constexpr std::size_t kFewestChanges = 8;

/// Whether nine in ten of the values lie within `tolerance` of their median, as a share of it.
bool are_steady(std::vector<double> values, double tolerance) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  const auto near = std::ranges::count_if(values, [&, median = *middle](double value) {
    return std::abs(value - median) <= tolerance * std::abs(median);
  });
  return 10 * near >= 9 * std::ssize(values);
}

/// Beyond which a value's change is a jump.
struct Limits {
  std::vector<double> each;
  std::size_t moving = 0;
};

/// From the first of `rows` to the second. A gripper may close at once, but not a good part of the
/// state with it, and nor does that take the state most of the way back to its `beginning`.
bool is_jump(std::span<const double> rows, std::span<const double> beginning,
             const Limits& limits) {
  const std::size_t width = beginning.size();
  std::size_t jumped = 0;
  for (std::size_t i = 0; i < width; ++i)
    jumped += std::abs(rows[width + i] - rows[i]) > limits.each[i] ? 1 : 0;
  if (jumped < std::min<std::size_t>(limits.moving, 2)) return false;
  const auto from_beginning = [&](std::size_t row) {
    double sum = 0;
    for (std::size_t i = 0; i < width; ++i)
      sum += std::abs(rows[row * width + i] - beginning[i]) / limits.each[i];
    return sum;
  };
  return 3 * jumped >= limits.moving || 3 * from_beginning(1) < from_beginning(0);
}

}  // namespace

Inspection::Inspection(const StepStore& store, std::span<const std::size_t> starts)
    : store_(store), starts_(starts), summaries_(store.width()) {
  const std::size_t all = starts.size() - 1;
  const std::size_t most =
      std::clamp<std::size_t>(kSampledValues / store.width(), 2, kSampledSteps);
  const std::size_t episodes =
      std::clamp<std::size_t>(most / kFewestChanges, 1, std::min(all, kSampledEpisodes));
  std::vector<double> pair;
  for (std::size_t i = 0; i < episodes; ++i) {
    const std::size_t episode = i * all / episodes;
    const std::size_t changes = length(episode) - 1;
    const std::size_t taken = std::min(changes, most / episodes);
    for (std::size_t j = 0; j < taken; ++j) {
      samples_.push_back({episode, j * changes / taken});
      store.read(starts[episode] + samples_.back().step, 2, pair);
      values_.insert(values_.end(), pair.begin(), pair.end());
    }
  }
  for (std::size_t column = 0; column < store.width() && !samples_.empty(); ++column) {
    double low = value(0, column);
    double high = low;
    for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
      low = std::min({low, value(sample, column), value(sample, column, true)});
      high = std::max({high, value(sample, column), value(sample, column, true)});
      summaries_[column].usual_change +=
          std::abs(change(sample, column)) / static_cast<double>(samples_.size());
    }
    summaries_[column].range = high - low;
  }
}

Inspection::Timing Inspection::timing(std::size_t column) const {
  if (summaries_[column].usual_change == 0) return Timing::none;
  std::vector<double> changes;
  std::vector<double> totals;
  bool rises = true;
  bool sinks = true;
  bool runs_on = true;  // From each episode into the next, as a wall clock does.
  bool starts_alike = true;
  for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
    changes.push_back(change(sample, column));
    totals.push_back(changes.back() * static_cast<double>(length(samples_[sample].episode) - 1));
    const double since = sample == 0 ? 0 : value(sample, column) - value(sample - 1, column, true);
    const bool is_first = samples_[sample].step == 0;
    rises = rises && changes.back() >= 0 && (is_first || since >= 0);
    sinks = sinks && changes.back() <= 0 && (is_first || since <= 0);
    runs_on = runs_on && (!is_first || sample == 0 || since > 0);
    starts_alike = starts_alike && (!is_first || value(sample, column) == value(0, column));
  }
  if (!rises && !sinks) return Timing::none;
  if (changes.size() < kFewestChanges || std::ranges::count(changes, 0) > 0) return Timing::one_way;
  const bool has_many = std::ranges::count(samples_, 0, &Place::step) >= 4;
  if (are_steady(changes, 0.1) || (starts_alike && are_steady(totals, 0.02))) return Timing::counts;
  if (has_many && rises && runs_on && keeps_pace(column)) return Timing::counts;
  return has_many && keeps_pace(column) ? Timing::perhaps : Timing::one_way;
}

bool Inspection::keeps_pace(std::size_t column) const {
  std::vector<double> paces;
  for (std::size_t first = 0, last = 0; last < samples_.size(); ++last) {
    if (last + 1 < samples_.size() && samples_[last + 1].step != 0) continue;
    paces.push_back((value(last, column, true) - value(first, column)) /
                    static_cast<double>(samples_[last].step + 1));
    first = last + 1;
  }
  return are_steady(paces, 0.1);
}

double Inspection::origin(std::size_t column) const {
  constexpr double kFinestShare = 0.01;
  const Summary& summary = summaries_[column];
  if (summary.range == 0) return 0;
  // A value may differ only from one episode to the next.
  const double change = summary.usual_change > 0 ? summary.usual_change : summary.range;
  const double first = value(0, column);
  const bool too_coarse =
      std::abs(first) * std::numeric_limits<float>::epsilon() > kFinestShare * change;
  // Data that was saved as floats has nothing more to lose.
  bool loses = false;
  for (std::size_t sample = 0; too_coarse && sample < samples_.size(); ++sample)
    loses = loses || value(sample, column) != static_cast<float>(value(sample, column));
  return loses ? std::round(first) : 0;
}

Inspection::Oddities Inspection::find_oddities(std::span<const std::size_t> columns) const {
  constexpr double kUsualSteps = 8;
  constexpr double kShareOfRange = 0.15;
  constexpr std::size_t kFewestZeros = 2;
  const std::size_t width = store_.width();
  Limits limits{std::vector(width, HUGE_VAL)};
  for (const std::size_t column : columns) {
    const Summary& summary = summaries_[column];
    if (summary.usual_change == 0) continue;
    limits.each[column] =
        std::max(kUsualSteps * summary.usual_change, kShareOfRange * summary.range);
    ++limits.moving;
  }
  const std::size_t at_once = std::max<std::size_t>(1, kSampledSteps / width);
  Oddities found;
  std::vector<double> rows;
  std::vector<double> beginning;
  for (std::size_t episode = 0; episode + 1 < starts_.size() && limits.moving > 0; ++episode) {
    std::size_t zeros = 0;
    store_.read(starts_[episode], 1, beginning);
    for (std::size_t first = 1; first < length(episode); first += at_once) {
      check_stop();
      store_.read(starts_[episode] + first - 1, std::min(at_once + 1, length(episode) - first + 1),
                  rows);
      for (std::size_t row = 1; row * width < rows.size(); ++row) {
        const bool is_zero =
            std::ranges::all_of(columns, [&](std::size_t i) { return rows[row * width + i] == 0; });
        zeros = is_zero ? zeros + 1 : 0;
        if (!is_zero && is_jump(std::span(rows).subspan((row - 1) * width), beginning, limits))
          found.jumps.push_back({episode, first + row - 1});
      }
    }
    if (zeros >= kFewestZeros) found.padding.push_back({episode, length(episode) - zeros});
  }
  return found;
}

}  // namespace crtr::data

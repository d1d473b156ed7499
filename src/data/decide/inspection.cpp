#include "data/decide/inspection.h"

#include <algorithm>
#include <array>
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
constexpr double kFarGreater = 4;

/// Whether nine in ten of the values lie within `tolerance` of their median, as a share of it.
bool are_steady(std::vector<double> values, double tolerance) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  const auto near = std::ranges::count_if(values, [&, median = *middle](double value) {
    return std::abs(value - median) <= tolerance * std::abs(median);
  });
  return 10 * near >= 9 * std::ssize(values);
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
    check_stop();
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
    check_stop_at(column);
    double low = value(0, column);
    double high = low;
    for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
      low = std::min({low, value(sample, column), value(sample, column, true)});
      high = std::max({high, value(sample, column), value(sample, column, true)});
      summaries_[column].usual_change +=
          std::abs(change(sample, column)) / static_cast<double>(samples_.size());
    }
    Summary& summary = summaries_[column];
    summary.range = high - low;
    std::size_t moves = 0;
    for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
      const double size = std::abs(change(sample, column));
      moves += size > 0 ? 1 : 0;
      if (size < kFarGreater * summary.usual_change)
        summary.calm_change += size / static_cast<double>(samples_.size());
    }
    summary.moves_often = 7 * moves > samples_.size();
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

std::vector<std::pair<std::size_t, std::size_t>> Inspection::by_episode() const {
  std::vector<std::pair<std::size_t, std::size_t>> spans;
  for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
    if (samples_[sample].step == 0) spans.emplace_back(sample, sample);
    ++spans.back().second;
  }
  return spans;
}

bool Inspection::keeps_pace(std::size_t column) const {
  std::vector<double> paces;
  for (const auto& [first, end] : by_episode())
    paces.push_back((value(end - 1, column, true) - value(first, column)) /
                    static_cast<double>(samples_[end - 1].step + 1));
  return are_steady(paces, 0.1);
}

bool Inspection::counts_from_1970(std::size_t column) const {
  if (!varies(column) || (usual_change(column) > 0 && timing(column) == Timing::none)) return false;
  return std::ranges::any_of(std::array{1.0, 1e3, 1e6, 1e9}, [&](double unit) {
    const double first = value(0, column) / unit;
    return first > 1.2e9 && first < 2.2e9 && range(column) / unit < 3e8;
  });
}

bool Inspection::counts_round(std::size_t column) const {
  double highest = 0;
  std::vector<double> changes;
  for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
    if (value(sample, column) < 0 || value(sample, column) != std::floor(value(sample, column)))
      return false;
    highest = std::max(highest, value(sample, column));
    changes.push_back(change(sample, column));
  }
  constexpr std::array kRounds{1e3, 65536.0, 1e6, 1e9, 4294967296.0};
  const auto* round = std::ranges::upper_bound(kRounds, highest);
  if (round == kRounds.end() || 2 * highest < *round || changes.size() < kFewestChanges)
    return false;
  for (double& each : changes) each += each < 0 ? *round : 0;
  const auto stays = std::ranges::count(changes, 0);
  const auto goes_back =
      std::ranges::count_if(changes, [&](double each) { return each > 0.6 * *round; });
  return stays + goes_back == 0 && are_steady(changes, 0.3);
}

bool Inspection::starts_over(std::size_t column) const {
  std::vector<double> rises;
  for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
    if (change(sample, column) > -range(column) / 2) rises.push_back(change(sample, column));
  }
  return rises.size() >= kFewestChanges && std::ranges::min(rises) > 0 && are_steady(rises, 0.3);
}

bool Inspection::only_jitters(std::size_t column) const {
  constexpr double kByChance = 3;
  double mean = 0;
  for (std::size_t sample = 0; sample < samples_.size(); ++sample)
    mean += change(sample, column) / static_cast<double>(samples_.size());
  // An analysis of variance, with the halves of the episodes as its groups.
  double all = 0;
  double between = 0;
  double groups = 0;
  for (const auto& [first, end] : by_episode()) {
    const std::size_t middle = first + (end - first) / 2;
    for (const auto& [from, to] : {std::pair(first, middle), std::pair(middle, end)}) {
      double sum = 0;
      for (std::size_t sample = from; sample < to; ++sample) {
        sum += change(sample, column) - mean;
        all += std::pow(change(sample, column) - mean, 2);
      }
      between += sum * sum / std::max(1.0, static_cast<double>(to - from));
      ++groups;
    }
  }
  return between * (static_cast<double>(samples_.size()) - groups) <
         kByChance * (all - between) * groups;
}

bool Inspection::starts_as_a_clock(std::size_t column) const {
  std::vector<std::pair<double, double>> spans;
  for (const auto& [first, end] : by_episode())
    spans.emplace_back(value(first, column), value(end - 1, column, true));
  std::ranges::sort(spans);
  const auto overlap = [](const auto& one, const auto& next) {
    return std::min(next.first, next.second) < std::max(one.first, one.second);
  };
  return spans.front().first == spans.back().first ||
         std::ranges::adjacent_find(spans, overlap) == spans.end();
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
  if (!loses) return 0;
  // A model stores it, so it is a round number that gives no step away.
  double offset = 0;
  for (std::size_t sample = 0; sample < samples_.size(); ++sample)
    offset += (value(sample, column) - first) / static_cast<double>(samples_.size());
  const double unit = std::exp2(std::ceil(std::log2(std::max(summary.range, 1.0))));
  return unit * std::round((first + offset) / unit);
}

}  // namespace crtr::data

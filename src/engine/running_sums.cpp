#include "engine/running_sums.h"

#include <algorithm>
#include <limits>

#include "encoders/cell_scan.h"

namespace crtr::engine {
namespace {

/// With more picks than this, a 16-bit sum would leave each weight too few bits.
constexpr std::size_t kMostNarrowPicks = 256;

/// Where each run of rows starts from which a sum picks at most one, and where the last ends.
std::vector<std::size_t> choices_of(const Architecture& network, std::size_t rows) {
  const Runs runs = kind_of(network.encoder).runs(network);
  const std::size_t regular = runs.count * runs.rows;
  std::vector<std::size_t> starts;
  for (std::size_t row = 0; row <= regular; row += runs.rows) starts.push_back(row);
  if (regular < rows) starts.push_back(rows);
  return starts;
}

template <class Weight, class Sum>
FixedTable pack_as(Packer& packer, const Tensor& weights, std::span<const std::size_t> choices) {
  const std::size_t cols = weights.shape[1];
  const Rows<const float> exact{weights.values.data(), cols};
  std::vector<double> largest_sum(cols);
  std::vector<float> largest(cols);
  std::vector<float> in_run(cols);
  for (std::size_t run = 0; run + 1 < choices.size(); ++run) {
    std::ranges::fill(in_run, 0.F);
    for (std::size_t row = choices[run]; row < choices[run + 1]; ++row) {
      for (std::size_t col = 0; col < cols; ++col)
        in_run[col] = std::max(in_run[col], std::abs(exact[row][col]));
    }
    for (std::size_t col = 0; col < cols; ++col) {
      largest_sum[col] += in_run[col];
      largest[col] = std::max(largest[col], in_run[col]);
    }
  }
  // Rounding may add to every pick.
  const double room = 0.999 * std::numeric_limits<Sum>::max() - static_cast<double>(choices.size());
  const std::size_t width = round_up(static_cast<int>(cols), kPadding);
  auto* scales = packer.take<float>(width);
  std::vector<float> inverses(cols);
  for (std::size_t col = 0; col < cols; ++col) {
    const double fits = static_cast<double>(largest[col]) / std::numeric_limits<Weight>::max();
    scales[col] = static_cast<float>(std::max({largest_sum[col] / room, fits, 1e-30}));
    inverses[col] = 1 / scales[col];
  }
  const Rows<Weight> whole{packer.take<Weight>(choices.back() * width), width};
  for (std::size_t row = 0; row < choices.back(); ++row) {
    std::transform(
        exact[row], exact[row + 1], inverses.data(), whole[row],
        [](float weight, float inverse) { return static_cast<Weight>(nearest(weight * inverse)); });
  }
  return {sizeof(Weight), static_cast<int>(width), whole.data, scales};
}

}  // namespace

FixedTable pack_fixed_table(Packer& packer, const Architecture& network, const Tensor& weights,
                            std::span<const float> bias, Precision precision) {
  const std::vector<std::size_t> choices = choices_of(network, weights.shape[0]);
  FixedTable table;
  if (precision == Precision::fp32 || choices.size() > kMostNarrowPicks)
    table = pack_as<std::int32_t, std::int32_t>(packer, weights, choices);
  else if (precision == Precision::int8 && kind_of(network.encoder).has_own_table())
    table = pack_as<std::int8_t, std::int16_t>(packer, weights, choices);  // It outgrows the cache.
  else
    table = pack_as<std::int16_t, std::int16_t>(packer, weights, choices);
  table.bias = packer.vector(bias);
  return table;
}

Rows<const float> RunningSums::add_up(const Kernels& kernels, const Architecture& network,
                                      const FixedTable& table, const Observations& inputs,
                                      std::size_t first, int count) {
  const Layout board = network.takes_any_size() ? inputs.layout : network.input;
  const std::size_t size = board.size() * network.planes();
  const std::size_t width = table.width;
  const EncoderKind& encoder = kind_of(network.encoder);
  if (std::exchange(board_, board) != board) last_places_.clear();
  change_.before = kept_;
  ends_.clear();
  std::size_t rows = 0;
  for (std::size_t input = first; input < first + count; ++input) {
    const auto cells = std::span(inputs.cells).subspan(input * size, size);
    encoder.find_parts(network, cells, places_);
    std::int32_t* sums = sums_.at_least(places_.size() * width);
    float* results = results_.at_least((rows + places_.size()) * width);
    const bool may_update = pause_ == 0;
    if (!may_update) --pause_;
    bool compared = false;
    std::size_t old = 0;
    for (const std::uint32_t place : places_) {
      const InputPart part{cells, board, static_cast<int>(place)};
      while (old < last_places_.size() && last_places_[old] < place) ++old;
      bool updates = may_update && old < last_places_.size() && last_places_[old] == place;
      if (updates) {
        if (!std::exchange(compared, true)) find_changes(change_.before, cells, change_.changed);
        change_.added.clear();
        change_.removed.clear();
        updates = encoder.update(network, part, change_);
        if (!updates) pause_ = encoder.backoff();
      }
      SumChange change;
      if (updates) {
        change = {last_sums_.at_least(0) + old * width, change_.added, change_.removed};
      } else {
        fresh_.clear();
        encoder.add_bag(network, part, fresh_);
        change.added = fresh_[0];
      }
      kernels.change_sums(table, change, std::exchange(sums, sums + width),
                          results + rows++ * width);
    }
    ends_.push_back(static_cast<int>(rows));
    std::swap(places_, last_places_);
    std::swap(sums_, last_sums_);
    change_.before = cells;
  }
  if (count > 0) kept_.assign(change_.before.begin(), change_.before.end());
  // Both halves get room now, so that the next call allocates nothing.
  places_.reserve(last_places_.size());
  sums_.at_least(last_places_.size() * width);
  return {results_.at_least(0), width};
}

}  // namespace crtr::engine

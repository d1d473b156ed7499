#include "crtr/observations.h"

#include <algorithm>

#include "core/key_table.h"

namespace crtr {

void Terms::add(std::vector<Cell> cells, float weight) {
  std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  std::uint64_t key = 0;
  for (const Cell cell : cells) key = mixed(key, cell + 1);
  use(key, [&] { return std::span<const Cell>(cells); }, weight);
}

void Terms::store(std::uint64_t key, std::span<const Cell> cells) {
  keys_.push_back(key);
  cells_.insert(cells_.end(), cells.begin(), cells.end());
  cell_ends_.push_back(cells_.size());
}

void Terms::append(const Terms& source, std::size_t first, std::size_t count) {
  constexpr auto kNotYet = ~std::uint32_t{0};
  std::vector<std::uint32_t> own(source.distinct(), kNotYet);
  for (std::size_t observation = first; observation < first + count; ++observation) {
    const float* weight = source.weights(observation).data();
    for (const std::uint32_t term : source[observation]) {
      if (own[term] == kNotYet) {
        use(source.keys_[term], [&] { return source.cells(term); }, *weight++);
      } else {
        uses_.push_back(own[term]);
        weights_.push_back(*weight++);
      }
      own[term] = uses_.back();
    }
    end_observation();
  }
}

std::span<Cell> Observations::add_cells() {
  cells.resize(cells.size() + layout.size());
  return std::span(cells).last(layout.size());
}

void Observations::append(const Observations& source, std::size_t first, std::size_t rows) {
  if (layout.of_terms) return terms.append(source.terms, first, rows);
  if (layout.of_moves) {
    for (std::size_t state = first; state < first + rows; ++state) {
      const float* all = source.values.data();
      values.insert(values.end(), all + (state == 0 ? 0 : source.ends[state - 1]) * layout.size(),
                    all + source.ends[state] * layout.size());
      ends.push_back(static_cast<std::uint32_t>(values.size() / layout.size()));
    }
    return;
  }
  const auto copy = [&](const auto& from, auto& to) {
    const auto part = std::span(from).subspan(first * layout.size(), rows * layout.size());
    to.insert(to.end(), part.begin(), part.end());
  };
  if (layout.categorical()) {
    copy(source.cells, cells);
  } else {
    copy(source.values, values);
  }
}

void Observations::reset(const Layout& next_layout) {
  layout = next_layout;
  cells.clear();
  values.clear();
  ends.clear();
  if (terms.count() > 0) terms = {};
}

void Trajectories::end_episode() {
  if (steps.count() > starts.back()) starts.push_back(steps.count());
}

}  // namespace crtr

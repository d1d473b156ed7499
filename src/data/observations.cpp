#include "crtr/observations.h"

namespace crtr {

std::span<Cell> Observations::add_cells() {
  cells.resize(cells.size() + layout.size());
  return std::span(cells).last(layout.size());
}

void Observations::append(const Observations& source, std::size_t first, std::size_t rows) {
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
}

void Trajectories::end_episode() {
  if (steps.count() > starts.back()) starts.push_back(steps.count());
}

}  // namespace crtr

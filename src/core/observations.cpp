#include "crtr/observations.h"

#include "crtr/choice.h"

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

Trajectories Trajectories::select(std::span<const std::size_t> episodes) const {
  Trajectories selected;
  selected.steps.layout = steps.layout;
  selected.features = features;
  for (const std::size_t episode : episodes) {
    selected.steps.append(steps, starts[episode], length(episode));
    selected.end_episode();
  }
  return selected;
}

void Trajectories::arrange_features(const std::vector<std::string>& names) {
  if (names.empty() || features.empty() || names == features) return;
  const std::vector<std::string_view> present(features.begin(), features.end());
  std::vector<std::size_t> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back(find_choice("column", name, present));
  Observations arranged{{.cols = static_cast<int>(names.size())}};
  for (std::size_t first = 0; first < steps.values.size(); first += features.size()) {
    for (const std::size_t column : columns)
      arranged.values.push_back(steps.values[first + column]);
  }
  steps = std::move(arranged);
  features = names;
}

}  // namespace crtr

#include <fmt/ranges.h>

#include "core/fail.h"
#include "crtr/data.h"
#include "io/data/npy.h"
#include "io/data/npz.h"
#include "io/files.h"

namespace crtr {
namespace {

std::string integer_array(const std::vector<std::int64_t>& values) {
  return format_npy("<i8", {values.size()}, bytes_of<std::int64_t>(values));
}

}  // namespace

void write_trajectories(const Trajectories& trajectories, const std::filesystem::path& path) {
  const Observations& steps = trajectories.steps;
  const std::vector shape{steps.count(), steps.layout.size()};
  std::string terminals(steps.count(), '\0');
  for (std::size_t episode = 1; episode <= trajectories.count(); ++episode)
    terminals[trajectories.starts[episode] - 1] = 1;
  std::map<std::string, std::string> arrays{
      {"terminals", format_npy("|b1", {steps.count()}, terminals)}};
  if (steps.layout.categorical()) {
    arrays["observations"] = format_npy("<u2", shape, bytes_of<Cell>(steps.cells));
    arrays["layout"] =
        integer_array({steps.layout.rows, steps.layout.cols, steps.layout.categories});
  } else {
    arrays["observations"] = format_npy("<f4", shape, bytes_of<float>(steps.values));
  }
  write_npz(path, arrays);
}

void write_embeddings(const Trajectories& trajectories, std::span<const float> distances,
                      std::span<const float> embeddings, const std::filesystem::path& path) {
  const std::size_t size = embeddings.size() / distances.size();
  std::vector<std::int64_t> episodes;
  std::vector<std::int64_t> steps;
  for (std::size_t episode = 0; episode < trajectories.count(); ++episode) {
    for (std::size_t step = 0; step < trajectories.length(episode); ++step) {
      episodes.push_back(static_cast<std::int64_t>(episode));
      steps.push_back(static_cast<std::int64_t>(step));
    }
  }
  if (path.extension() == ".npz") {
    return write_npz(
        path, {{"episode", integer_array(episodes)},
               {"step", integer_array(steps)},
               {"distance", format_npy("<f4", {distances.size()}, bytes_of(distances))},
               {"embedding", format_npy("<f4", {distances.size(), size}, bytes_of(embeddings))}});
  }
  if (path.extension() != ".csv") fail("{}: the name must end in .csv or .npz", path.string());
  std::string csv = "episode,step,distance";
  for (std::size_t i = 0; i < size; ++i) csv += fmt::format(",e{}", i);
  for (std::size_t row = 0; row < distances.size(); ++row) {
    csv += fmt::format("\n{},{},{},{}", episodes[row], steps[row], distances[row],
                       fmt::join(embeddings.subspan(row * size, size), ","));
  }
  write_atomically(path, csv + '\n');
}

}  // namespace crtr

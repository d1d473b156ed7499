#include <fmt/ranges.h>

#include "core/fail.h"
#include "crtr/data.h"
#include "data/formats/zip_file.h"
#include "io/atomic_file.h"
#include "io/bytes.h"

namespace crtr {
namespace {

using data::npy_header;
using data::ZipEntry;
using Produce = std::function<void(const OnEmbedded&)>;

void append_integer(Spool& spool, std::size_t number) {
  const auto value = static_cast<std::int64_t>(number);
  spool.append(bytes_of<std::int64_t>({&value, 1}));
}

void write_embeddings_as_npz(const std::filesystem::path& path, const Produce& produce) {
  Spool episodes;
  Spool steps;
  Spool distances;
  Spool embeddings;
  produce([&](const Embedded& part) {
    for (std::size_t i = 0; i < part.distances.size(); ++i) {
      append_integer(episodes, part.episode);
      append_integer(steps, part.first_step + i);
    }
    distances.append(bytes_of(part.distances));
    embeddings.append(bytes_of(part.embeddings));
  });
  const std::size_t rows = distances.size() / sizeof(float);
  const std::size_t size = rows == 0 ? 0 : embeddings.size() / distances.size();
  data::write_zip(path, {{"episode.npy", npy_header("<i8", {rows}), &episodes},
                         {"step.npy", npy_header("<i8", {rows}), &steps},
                         {"distance.npy", npy_header("<f4", {rows}), &distances},
                         {"embedding.npy", npy_header("<f4", {rows, size}), &embeddings}});
}

void write_embeddings_as_csv(const std::filesystem::path& path, const Produce& produce) {
  AtomicFile file(path);
  bool headed = false;
  produce([&](const Embedded& part) {
    std::string csv;
    for (std::size_t row = 0; row < part.distances.size(); ++row) {
      const std::size_t size = part.embeddings.size() / part.distances.size();
      if (!std::exchange(headed, true)) {
        csv = "episode,step,distance";
        for (std::size_t i = 0; i < size; ++i) csv += fmt::format(",e{}", i);
        csv += '\n';
      }
      csv += fmt::format("{},{},{},{}\n", part.episode, part.first_step + row, part.distances[row],
                         fmt::join(part.embeddings.subspan(row * size, size), ","));
    }
    file.write(csv);
  });
  file.commit();
}

}  // namespace

void write_trajectories(const Trajectories& trajectories, const std::filesystem::path& path) {
  const Observations& steps = trajectories.steps;
  const bool cells = steps.layout.categorical();
  Spool observations;
  observations.append(cells ? bytes_of<Cell>(steps.cells) : bytes_of<float>(steps.values));
  Spool terminals;
  for (std::size_t episode = 0; episode < trajectories.count(); ++episode)
    terminals.append(std::string(trajectories.length(episode) - 1, '\0') + '\1');
  Spool layout;
  for (const int size : {steps.layout.rows, steps.layout.cols, steps.layout.categories})
    append_integer(layout, size);
  std::vector<ZipEntry> entries{
      {"observations.npy", npy_header(cells ? "<u2" : "<f4", {steps.count(), steps.layout.size()}),
       &observations},
      {"terminals.npy", npy_header("|b1", {terminals.size()}), &terminals}};
  if (cells) entries.push_back({"layout.npy", npy_header("<i8", {3}), &layout});
  // With flags alone, a jump in the values would be taken for a reset that they miss.
  Spool ends;
  for (const std::size_t end : std::span(trajectories.starts).subspan(1)) append_integer(ends, end);
  if (!cells && trajectories.count() < steps.count())
    entries.push_back({"episode_ends.npy", npy_header("<i8", {trajectories.count()}), &ends});
  data::write_zip(path, entries);
}

void write_embeddings(const std::filesystem::path& path, const Produce& produce) {
  if (path.extension() == ".npz") return write_embeddings_as_npz(path, produce);
  if (path.extension() != ".csv" && !is_stream(path))
    fail("{}: the name must end in .csv or .npz", path.string());
  write_embeddings_as_csv(path, produce);
}

}  // namespace crtr

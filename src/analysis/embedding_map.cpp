#include "analysis/embedding_map.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/tsne.h"
#include "core/fail.h"
#include "core/limits.h"
#include "core/run_files.h"
#include "crtr/estimator.h"
#include "io/atomic_file.h"
#include "io/json_size.h"
#include "text/input_file.h"

namespace crtr {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMappedEpisodes = 20;
// Fewer than t-SNE's perplexity, or every trajectory would form an island whatever the model.
constexpr std::size_t kMappedSteps = 20;

}  // namespace

Json embedding_map(const Model& model, const Trajectories& episodes) {
  Json rows = Json::array();
  if (episodes.count() == 0) return rows;
  Observations chosen{episodes.steps.layout};
  for (std::size_t episode = 0; episode < std::min(episodes.count(), kMappedEpisodes); ++episode) {
    const std::size_t last = episodes.length(episode) - 1;
    const std::size_t gaps = std::clamp<std::size_t>(last, 1, kMappedSteps - 1);
    for (std::size_t i = 0; i <= gaps; ++i) {
      chosen.append(episodes.steps, episodes.starts[episode] + i * last / gaps);
      rows.push_back(
          {episode, i * last / gaps, static_cast<double>(i) / static_cast<double>(gaps)});
    }
  }
  Estimator estimator(model);
  const auto map = tsne(estimator.embed(chosen), model.architecture.outputs);
  for (std::size_t i = 0; i < map.size(); ++i) {
    for (const double place : map[i]) rows[i].push_back(std::round(1000 * place) / 1000);
  }
  return rows;
}

void write_embedding_map(const Model& model, const Trajectories& episodes,
                         const std::filesystem::path& folder) {
  if (episodes.count() == 0 || !model.architecture.gives_embedding()) return;
  const Json map{{"step", model.steps}, {"rows", embedding_map(model, episodes)}};
  write_atomically(folder / kMapFile, map.dump() + '\n');
}

Json read_embedding_map(const Model& model, const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / kMapFile;
  if (!std::filesystem::exists(file)) return Json::array();
  const std::string text = read_bytes(file, limits::kTomlFile);
  within(file.string(), [&] { check_json_size(text); });
  Json map = Json::parse(text, nullptr, false);
  const auto is_row = [](const Json& row) { return row.is_array() && row.size() == 5; };
  if (!map.is_object() || !map["rows"].is_array() || !std::ranges::all_of(map["rows"], is_row))
    fail("{}: this is not a map that the run wrote", file.string());
  return map["step"] == model.steps ? map["rows"] : Json::array();
}

}  // namespace crtr

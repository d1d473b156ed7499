#include "train/run_folder.h"

#include <chrono>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/limits.h"
#include "io/atomic_file.h"
#include "io/safetensors.h"
#include "io/tensorboard.h"
#include "text/input_file.h"
#include "text/strings.h"

namespace crtr {
namespace {

using Json = nlohmann::ordered_json;

constexpr ArchiveFormat kCheckpointFormat{"crtr-checkpoint", 2};

/// A resumed run may change how long it lasts, how it is validated and how its model searches, and
/// nothing that its weights so far depend on.
void check_same_settings(Recipe before, const Recipe& now) {
  before.minutes = now.minutes;
  before.steps = now.steps;
  before.checkpoint_seconds = now.checkpoint_seconds;
  before.search = now.search;
  before.budget = now.budget;
  before.top_k = now.top_k;
  before.weight = now.weight;
  before.search_width = now.search_width;
  before.shorten = now.shorten;
  before.int8_check = now.int8_check;
  before.graph = now.graph;
  before.search_share = now.search_share;
  before.validation_count = now.validation_count;
  before.validation_budget = now.validation_budget;
  const std::string before_text = before.to_toml();
  const std::string now_text = now.to_toml();
  const auto before_lines = split(before_text, "\n");
  const auto now_lines = split(now_text, "\n");
  const auto [was, is] = std::ranges::mismatch(before_lines, now_lines);
  if (was != before_lines.end()) fail("cannot resume: the run has {}, not {}", *was, *is);
}

/// A run writes its events first and deletes them last, so without those, files of a run's names
/// are someone else's.
bool holds_other_files(const std::filesystem::path& folder) {
  return !std::filesystem::exists(folder / kEventsFile) &&
         std::ranges::any_of(kRunFiles, [&](std::string_view file) {
           return std::filesystem::exists(folder / file);
         });
}

/// A run that was killed before it logged or found anything has left only what it was given, and
/// may be replaced.
bool holds_a_run(const std::filesystem::path& folder) {
  for (const auto file : {kCheckpointFile, kModelFile, kBestModelFile, kMetricsFile, kPlansFile}) {
    if (std::filesystem::exists(folder / file) && !std::filesystem::is_empty(folder / file))
      return true;
  }
  return holds_other_files(folder);
}

/// One that no training went into can be made again.
bool holds_a_trained_model(const std::filesystem::path& folder) {
  return std::ranges::any_of(std::array{kModelFile, kBestModelFile}, [&](std::string_view file) {
    return std::filesystem::exists(folder / file) &&
           load_model(folder / file).learner != name_of(Learner::random);
  });
}

std::string event_for(const Json& line) {
  std::map<std::string, double> scalars;
  for (const auto& item : line.items()) {
    if (item.key() != "step" && item.key() != "time" && item.value().is_number()) {
      scalars[item.key()] = item.value().get<double>();
    }
  }
  return tensorboard_scalars(line.value("time", 0.0), line.value("step", std::int64_t{0}), scalars);
}

}  // namespace

bool goes_on_from_folder(const RunOptions& options) {
  const auto has = [&](std::string_view file) {
    return std::filesystem::exists(options.folder / file);
  };
  if (!options.resume || has(kCheckpointFile)) return options.resume;
  return !options.overwrite && has(kEventsFile) && has(kConfigFile) && !has(kModelFile) &&
         !has(kBestModelFile);
}

bool was_begun_at_version_1(const RunOptions& options) {
  const std::filesystem::path file = options.folder / kCheckpointFile;
  if (!options.resume || !std::filesystem::exists(file)) return false;
  const std::string bytes = read_safetensors(file);
  return within(file.string(), [&] {
    const Json description = Json::parse(parse_archive(bytes, kCheckpointFormat).description);
    return description.value("of_version_1", true);
  });
}

RunFolder::RunFolder(const RunOptions& options, const Recipe& recipe, std::string trained_on,
                     bool of_version_1)
    : path_(options.folder),
      lock_(path_),
      recipe_(recipe),
      trained_on_(std::move(trained_on)),
      source_(options.source),
      resume_(options.resume),
      goes_on_(goes_on_from_folder(options)),
      of_version_1_(of_version_1),
      replaces_a_run_(options.overwrite && holds_a_run(path_)) {
  if (!options.overwrite && options.resume && !has_checkpoint() && holds_a_trained_model(path_)) {
    fail(
        "cannot resume: {} holds a model but no checkpoint, and starting afresh would replace that "
        "model; choose another folder, or use --overwrite",
        path_.string());
  }
  if (!options.overwrite && options.resume && !has_checkpoint() && holds_other_files(path_))
    fail("cannot resume: {} holds no checkpoint, and other files that a run would replace",
         path_.string());
  if (!options.overwrite && !options.resume && holds_a_run(path_)) {
    fail("{} already holds a run; add --resume or --overwrite, or choose another folder",
         path_.string());
  }
}

std::optional<Checkpoint> RunFolder::read_checkpoint() const {
  const std::filesystem::path file = path_ / kCheckpointFile;
  if (!resume_ || !std::filesystem::exists(file)) return std::nullopt;
  const std::string bytes = read_safetensors(file);
  return within(file.string(), [&] {
    Archive archive = parse_archive(bytes, kCheckpointFormat);
    const Json description = Json::parse(archive.description);
    if (const auto trained_on = description.at("subject").get<std::string>();
        trained_on != trained_on_) {
      fail("cannot resume: the run is on {}, not {}", trained_on, trained_on_);
    }
    check_same_settings(Recipe::parse(description.at("recipe").get<std::string>(), "its recipe"),
                        recipe_);
    return Checkpoint{description.at("step"), description.at("seconds"), std::move(archive.tensors),
                      description.value("extra_seconds", 0.0)};
  });
}

void RunFolder::begin(std::optional<std::int64_t> resumed_from,
                      const std::function<void()>& write_inputs) {
  std::string metrics;
  std::string events = tensorboard_header();
  if (!goes_on_) {
    // All of an earlier run goes before any of this one comes, so that no kill can mix the two.
    for (const auto file : kRunFiles) std::filesystem::remove(path_ / file);
  } else if (resumed_from && std::filesystem::exists(path_ / kMetricsFile)) {
    const std::string earlier = read_bytes(path_ / kMetricsFile, limits::kTextFile);
    for (const std::string_view text : split(earlier, "\n")) {
      const Json line = Json::parse(text, nullptr, false);  // A kill may have cut the last line.
      if (!line.is_object() || line.value("step", std::int64_t{0}) > *resumed_from) continue;
      metrics += line.dump() + '\n';
      if (line.contains("time")) events += event_for(line);
    }
  }
  if (resumed_from)
    metrics += Json{{"step", *resumed_from}, {"resumed_from_step", *resumed_from}}.dump() + '\n';
  write_atomically(path_ / kEventsFile, events);
  write_atomically(path_ / kMetricsFile, metrics);
  if (!source_.empty()) write_atomically(path_ / kSourceFile, source_ + '\n');
  write_inputs();
  // Last, since a run that has its settings is taken to have its inputs.
  write_atomically(path_ / kConfigFile, recipe_.to_toml());
}

void RunFolder::take_up_models(const Fingerprints& fingerprints) {
  for (const std::string_view file : {kBestModelFile, kModelFile}) {
    if (!std::filesystem::exists(path_ / file)) continue;
    if (file == kModelFile && !of_version_1_) continue;
    Model model = load_model(path_ / file);
    if (file == kBestModelFile) best_score_ = model.validation_score;
    if (fingerprints.trained_on.empty() || !model.fingerprints.trained_on.empty()) continue;
    model.fingerprints = fingerprints;
    save_model(model, path_ / file);
  }
  std::filesystem::remove(path_ / kHeldOutFile);
}

void RunFolder::write_checkpoint(const Checkpoint& checkpoint) const {
  const Json description{
      {"subject", trained_on_},        {"step", checkpoint.step},
      {"seconds", checkpoint.seconds}, {"extra_seconds", checkpoint.extra_seconds},
      {"of_version_1", of_version_1_}, {"recipe", recipe_.to_toml()}};
  write_atomically(path_ / kCheckpointFile,
                   format_archive(kCheckpointFormat, description.dump(), checkpoint.state));
}

void RunFolder::write_model(const Model& model) const {
  std::filesystem::remove(path_ / kComparisonFile);  // It was of the model that this replaces.
  save_model(model, path_ / kModelFile);
}

void RunFolder::write_comparison(const Comparison& c) const {
  const Json figures{{"instances", c.instances}, {"seconds", c.seconds},
                     {"solved", c.solved},       {"solved_off", c.solved_off},
                     {"cost", c.cost},           {"cost_off", c.cost_off},
                     {"time", c.time},           {"time_off", c.time_off},
                     {"helps", c.helps},         {"verdict", c.verdict}};
  write_atomically(path_ / kComparisonFile, figures.dump() + '\n');
}

void RunFolder::write_best(const Model& model) {
  save_model(model, path_ / kBestModelFile);
  best_score_ = model.validation_score;
}

std::optional<Model> RunFolder::best_above(double score) const {
  if (!std::filesystem::exists(path_ / kBestModelFile)) return std::nullopt;
  Model best = load_model(path_ / kBestModelFile);
  return best.validation_score > score ? std::optional(std::move(best)) : std::nullopt;
}

void RunFolder::drop_best_unless_above(double score) const {
  if (is_best(score)) std::filesystem::remove(path_ / kBestModelFile);
}

void RunFolder::log(std::int64_t step, const std::map<std::string, double>& metrics) const {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  Json line{{"step", step}, {"time", now.count()}};
  for (const auto& [name, value] : metrics) line[name] = value;
  append_to_file(path_ / kMetricsFile, line.dump() + '\n');
  append_to_file(path_ / kEventsFile, event_for(line));
}

}  // namespace crtr

#include "train/run_inputs.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/run_files.h"
#include "data/reading_file.h"
#include "io/atomic_file.h"
#include "io/packing.h"
#include "io/sealed_file.h"
#include "model/model_file.h"
#include "text/input_file.h"
#include "train/run_folder.h"

namespace crtr {
namespace {

constexpr ArchiveFormat kInstancesFormat{"crtr-instances", 1};

/// In any order. An older run may have stored states of another size than today's.
bool are_the_same(std::span<const Instance> stored, std::span<const Instance> given) {
  const auto sorted = [](std::span<const Instance> instances) {
    std::vector<const Problem*> problems;
    for (const Instance& instance : instances) problems.push_back(&instance.problem);
    std::ranges::sort(problems, {}, [](auto* own) { return std::tie(own->context, own->start); });
    return problems;
  };
  return std::ranges::equal(sorted(stored), sorted(given), [](auto* was, auto* is) {
    return *was == *is || (!is->context.empty() && was->context == is->context &&
                           was->start.size() != is->start.size());
  });
}

/// The folder's instances, packed, or nothing if the run is to keep those that it was given.
std::string instances_to_resume(const RunOptions& options) {
  const std::filesystem::path file = options.folder / kInstancesFile;
  if (!std::filesystem::exists(file)) return "";
  if (!goes_on_from_folder(options)) {
    if (options.overwrite || !options.instances.empty() ||
        std::filesystem::exists(options.folder / kConfigFile))
      return "";
    fail("cannot resume: {} holds instances but no settings; give the run's first command again",
         options.folder.string());
  }
  std::string bytes = read_sealed(file, kInstancesFormat).bytes;
  if (!options.instances.empty() &&
      !are_the_same(unpacked<std::vector<Instance>>(bytes), options.instances)) {
    fail("cannot resume: {} is a run on other instances; leave out --instances to go on with those",
         options.folder.string());
  }
  return bytes;
}

std::string start_to_resume(const RunOptions& options) {
  const std::filesystem::path file = options.folder / kStartFile;
  const bool wanted = options.start_from == nullptr && goes_on_from_folder(options);
  return wanted && std::filesystem::exists(file) ? read_safetensors(file) : "";
}

std::string labels_to_resume(const RunOptions& options) {
  const std::filesystem::path file = options.folder / kLabelsFile;
  const bool wanted = options.labels.empty() && goes_on_from_folder(options);
  return wanted && std::filesystem::exists(file) ? read_bytes(file, limits::kModelHeader) : "";
}

Labels parse_labels(const std::string& text) try {
  const auto lists = nlohmann::json::parse(text);
  return {lists.at("good"), lists.at("bad")};
} catch (const nlohmann::json::exception& error) {
  fail("{} is damaged: {}", kLabelsFile, error.what());
}

}  // namespace

RunInputs::RunInputs(RunOptions given) : options(std::move(given)) {
  if (!options.resume) return;
  // The other peers may not see the folder.
  const auto leaders = [&](const auto& look) {
    return options.peers->gather(options.peers->leads() ? look(options) : "")[0];
  };
  of_version_1 =
      leaders([](auto& own) { return was_begun_at_version_1(own) ? "yes" : ""; }) == "yes";
  if (const std::string instances = leaders(instances_to_resume); !instances.empty()) {
    options.instances = instances_ = unpacked<std::vector<Instance>>(instances);
    // A plan for an instance that is stored in another form is among the folder's plans.
    std::ranges::copy_if(options.demonstrations, std::back_inserter(plans_), [&](const auto& plan) {
      return std::ranges::find(instances_, plan.problem, &Instance::problem) != instances_.end();
    });
    options.demonstrations = plans_;
  }
  if (const std::string labels = leaders(labels_to_resume); !labels.empty())
    options.labels = parse_labels(labels);
  const std::string start = leaders(start_to_resume);
  if (start.empty()) return;
  start_ = within((options.folder / kStartFile).string(), [&] { return parse_model(start); });
  options.start_from = &start_;
}

void write_inputs(const RunOptions& options, const Reading& reading) {
  if (!reading.arrays.empty())
    write_atomically(options.folder / kReadingFile, format_reading(reading) + '\n');
  if (const Labels& labels = options.labels; !labels.empty())
    write_atomically(options.folder / kLabelsFile,
                     nlohmann::json{{"good", labels.good}, {"bad", labels.bad}}.dump() + '\n');
  if (!options.instances.empty())
    write_sealed(options.folder / kInstancesFile, kInstancesFormat, packed(options.instances));
  if (options.start_from != nullptr) save_model(*options.start_from, options.folder / kStartFile);
}

}  // namespace crtr

#pragma once

#include <array>
#include <string_view>

// The files in a training run's folder.
namespace crtr {

constexpr std::string_view kModelFile = "model.safetensors";
/// The model that did best in validation.
constexpr std::string_view kBestModelFile = "best.safetensors";
constexpr std::string_view kConfigFile = "config.toml";
constexpr std::string_view kMetricsFile = "metrics.jsonl";
constexpr std::string_view kCheckpointFile = "checkpoint.safetensors";
constexpr std::string_view kEventsFile = "events.out.tfevents.crtr";
/// Only where there are rules: the last model beside learning off.
constexpr std::string_view kComparisonFile = "comparison.json";
/// Only where the run learnt from data: a map of the episodes it was validated on.
constexpr std::string_view kMapFile = "tsne.json";
/// Those episodes themselves, in a run that has a model of version 1 or 2.
constexpr std::string_view kHeldOutFile = "held-out.npz";
/// Only where the run learnt from a file: how that was read.
constexpr std::string_view kReadingFile = "reading.json";
/// Only where the user labelled some episodes: their ids.
constexpr std::string_view kLabelsFile = "labels.json";
/// Only where the data or the rules came from a file: its name.
constexpr std::string_view kSourceFile = "source.txt";
/// Only in the runs of `reproduce`, once they are whole.
constexpr std::string_view kFinishedFile = "finished";
/// Only where the run began from a model: that model.
constexpr std::string_view kStartFile = "start.safetensors";
// Only where the run teaches itself.
constexpr std::string_view kInstancesFile = "instances.bin";
constexpr std::string_view kPracticeFile = "practice.bin";
/// The best plan for each instance, and those that came since that file was written.
constexpr std::string_view kPlansFile = "plans.jsonl";
constexpr std::string_view kNewPlansFile = "plans.new.jsonl";

constexpr std::array kRunFiles{
    kCheckpointFile, kBestModelFile, kModelFile,      kFinishedFile, kHeldOutFile, kStartFile,
    kInstancesFile,  kPracticeFile,  kPlansFile,      kNewPlansFile, kSourceFile,  kMetricsFile,
    kReadingFile,    kMapFile,       kComparisonFile, kLabelsFile,   kConfigFile,  kEventsFile};

}  // namespace crtr

#include "train/run_inputs.h"

#include "core/run_files.h"
#include "data/reading_file.h"
#include "io/atomic_file.h"
#include "io/packing.h"
#include "io/sealed_file.h"
#include "model/model_file.h"

namespace crtr {
namespace {

constexpr ArchiveFormat kInstancesFormat{"crtr-instances", 1};

}  // namespace

RunInputs::RunInputs(RunOptions given) : options(std::move(given)) {
  if (!options.resume) return;
  const auto stored = [&](std::string_view name, bool wanted, const auto& read) {
    const std::filesystem::path file = options.folder / name;
    const bool has = wanted && options.peers->leads() && std::filesystem::exists(file) &&
                     std::filesystem::exists(options.folder / kCheckpointFile);
    return options.peers->gather(has ? read(file) : "")[0];
  };
  const std::string instances =
      stored(kInstancesFile, options.instances.empty(),
             [](const auto& file) { return read_sealed(file, kInstancesFormat).bytes; });
  if (!instances.empty())
    options.instances = instances_ = unpacked<std::vector<Instance>>(instances);
  const std::string start = stored(kStartFile, options.start_from == nullptr, read_safetensors);
  if (start.empty()) return;
  start_ = within((options.folder / kStartFile).string(), [&] { return parse_model(start); });
  options.start_from = &start_;
}

void write_inputs(const RunOptions& options, const Reading& reading) {
  if (!reading.arrays.empty())
    write_atomically(options.folder / kReadingFile, format_reading(reading) + '\n');
  if (!options.instances.empty())
    write_sealed(options.folder / kInstancesFile, kInstancesFormat, packed(options.instances));
  if (options.start_from != nullptr) save_model(*options.start_from, options.folder / kStartFile);
}

}  // namespace crtr

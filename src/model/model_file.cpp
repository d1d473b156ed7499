#include "model/model_file.h"

#include <nlohmann/json.hpp>

#include <utility>

#include "core/fail.h"
#include "core/run_files.h"
#include "data/reading_file.h"
#include "encoders/table.h"
#include "io/atomic_file.h"
#include "io/safetensors.h"
#include "model/fingerprint.h"
#include "progress/reference.h"

namespace crtr {
namespace {

using Json = nlohmann::ordered_json;

/// Marks a field that keeps its default when a file lacks it.
constexpr bool kOptional = true;

constexpr std::string_view kReferencePrefix = "reference.";
const std::map<std::string, std::vector<std::uint64_t> Fingerprints::*> kFingerprintTensors{
    {"fingerprints.trained_on", &Fingerprints::trained_on},
    {"fingerprints.held_out", &Fingerprints::held_out},
    {"fingerprints.good", &Fingerprints::good},
    {"fingerprints.bad", &Fingerprints::bad}};

/// Calls `visit(pointer, field)` for every field of the description, for both reading and writing.
template <class AnyModel, class Visit>
void for_each_field(AnyModel& model, const Visit& visit) {
  visit("/domain", model.domain);
  visit("/learner", model.learner);
  visit("/steps", model.steps);
  visit("/train_seconds", model.train_seconds);
  visit("/validation_score", model.validation_score, kOptional);
  visit("/precision", model.precision);
  auto& network = model.architecture;
  visit("/architecture/encoder", network.encoder);
  visit("/architecture/head", network.head);
  visit("/architecture/rows", network.input.rows);
  visit("/architecture/cols", network.input.cols);
  visit("/architecture/categories", network.input.categories);
  visit("/architecture/one_hot", network.one_hot);
  visit("/architecture/width", network.width);
  visit("/architecture/depth", network.depth);
  visit("/architecture/outputs", network.outputs);
  visit("/architecture/distance", network.distance);
  visit("/architecture/normalize", network.normalize);
  visit("/architecture/gated", network.gated, kOptional);
  visit("/architecture/pair_width", network.pair_width, kOptional);
  visit("/architecture/compares", network.compares, kOptional);
  visit("/architecture/parities", network.parities, kOptional);
  visit("/architecture/windows/radius", network.windows.radius, kOptional);
  visit("/architecture/windows/anchors", network.windows.anchors, kOptional);
  visit("/architecture/windows/background", network.windows.background, kOptional);
  visit("/architecture/windows/pooled_depth", network.windows.pooled_depth, kOptional);
  visit("/search/algorithm", model.search.algorithm);
  visit("/search/budget", model.search.budget);
  visit("/search/top_k", model.search.top_k);
  visit("/search/weight", model.search.weight);
  visit("/search/retention", model.search.retention, kOptional);
  visit("/search/width", model.search.width);
  visit("/search/shorten", model.search.shorten, kOptional);
  visit("/calibration/distances", model.calibration.distances, kOptional);
  visit("/calibration/moves", model.calibration.moves, kOptional);
  visit("/data/checksum", model.data_checksum);
  visit("/data/held_out", model.held_out, kOptional);
  visit("/data/features", model.features, kOptional);
  visit("/data/salt", model.fingerprints.salt, kOptional);
  visit("/rules", model.rules, kOptional);
  visit("/recipe", model.recipe);
  visit("/corrects", model.corrects, kOptional);
}

/// Unlike the JSON library's own conversions, refuses a number that the field cannot hold.
template <class Field>
void read_field(const char* pointer, const nlohmann::json& value, Field& field) {
  if constexpr (Choice<Field>) {
    field = parse_choice<Field>(pointer, value.get<std::string>());
  } else if constexpr (requires { field.emplace_back(); }) {
    for (const nlohmann::json& item : value) read_field(pointer, item, field.emplace_back());
  } else if constexpr (std::is_integral_v<Field> && !std::is_same_v<Field, bool>) {
    if (!value.is_number_integer() || !std::in_range<Field>(value.get<std::int64_t>()))
      fail("the model's description is damaged at {}", pointer);
    value.get_to(field);
  } else {
    value.get_to(field);
  }
}

}  // namespace

Json describe(const Model& model) {
  Json description;
  for_each_field(
      model, [&]<class Field>(const char* pointer, const Field& field, bool /*optional*/ = false) {
        if constexpr (Choice<Field>) {
          description[Json::json_pointer(pointer)] = name_of(field);
        } else {
          description[Json::json_pointer(pointer)] = field;
        }
      });
  if (!model.architecture.input.of_moves) description["architecture"].erase("compares");
  if (model.architecture.parities.empty()) description["architecture"].erase("parities");
  if (model.search.algorithm != Algorithm::anytime) description["search"].erase("retention");
  if (!model.corrects) description.erase("corrects");
  if (model.fingerprints.salt == 0) description["data"].erase("salt");
  if (!model.reading.arrays.empty())
    description["data"]["reading"] = Json::parse(format_reading(model.reading));
  return description;
}

std::string format_model(const Model& model) {
  const std::string description = describe(model).dump();
  if (model.reference.empty() && model.fingerprints.trained_on.empty())
    return format_archive(kModelFormat, description, model.tensors);
  Tensors all = model.tensors;
  for (auto& [name, tensor] : progress::reference_without_steps(model))
    all[std::string(kReferencePrefix) + name] = std::move(tensor);
  for (const auto& [name, list] : kFingerprintTensors) {
    if (!(model.fingerprints.*list).empty()) all[name] = to_tensor(model.fingerprints.*list);
  }
  return format_archive(kModelFormat, description, all);
}

void save_model(const Model& model, const std::filesystem::path& path) {
  model.check();
  write_atomically(path, format_model(model));
}

Model parse_model(std::string_view bytes) {
  Archive archive = parse_archive(bytes, kModelFormat);
  Model model;
  for (auto& [name, tensor] : archive.tensors) {
    if (name.starts_with(kReferencePrefix))
      model.reference[name.substr(kReferencePrefix.size())] = std::move(tensor);
    else if (kFingerprintTensors.contains(name))
      model.fingerprints.*kFingerprintTensors.at(name) = fingerprints_in(tensor);
    else
      model.tensors[name] = std::move(tensor);
  }
  try {
    const auto description = nlohmann::json::parse(archive.description);
    for_each_field(model, [&](const char* pointer, auto& field, bool optional = false) {
      const nlohmann::json::json_pointer place(pointer);
      if (!optional || description.contains(place))
        read_field(pointer, description.at(place), field);
    });
    if (const auto& data = description.at("data"); data.contains("reading"))
      model.reading = parse_reading(data["reading"].dump());
  } catch (const Json::exception& error) {
    fail("the model's description is damaged: {}", error.what());
  }
  model.architecture.input.of_terms = kind_of(model.architecture.encoder).reads_terms();
  model.architecture.input.of_moves = kind_of(model.architecture.encoder).trunk() == Trunk::moves;
  model.check();
  return model;
}

Model load_model(const std::filesystem::path& path) {
  const std::string bytes = read_safetensors(path);
  return within(path.string(), [&] { return parse_model(bytes); });
}

Model open_model(const std::filesystem::path& place) {
  std::error_code unreadable;
  if (std::filesystem::is_directory(place, unreadable)) return load_model(place / kModelFile);
  if (std::filesystem::exists(place, unreadable)) return load_model(place);
  return load_model(shipped_model_path(place.string()).value_or(place));
}

}  // namespace crtr

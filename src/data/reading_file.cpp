#include "data/reading_file.h"

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "migrate/reading.h"

namespace crtr {
namespace {

using Json = nlohmann::ordered_json;

template <class AnyReading, class Visit>
void for_each_field(AnyReading& reading, const Visit& visit) {
  visit("arrays", reading.arrays);
  visit("left_out", reading.left_out);
  visit("origin", reading.origin);
  visit("episode_columns", reading.episode_columns);
  visit("time_column", reading.time_column);
  visit("axes", reading.axes);
  visit("rules", reading.rules);
  visit("value_names", reading.value_names);
  visit("rate", reading.rate);
  visit("assume", reading.assume);
  visit("fps", reading.fps);
  visit("titles", reading.titles);
  visit("cameras", reading.sight.cameras);
  visit("vision", reading.sight.vision);
  visit("weights", reading.sight.weights);
  visit("look_every", reading.sight.look_every);
}

}  // namespace

std::string format_reading(const Reading& reading) {
  Json fields;
  for_each_field(reading, [&](const char* name, const auto& field) { fields[name] = field; });
  return fields.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Reading parse_reading(std::string_view text) {
  Reading reading;
  try {
    const auto fields = nlohmann::json::parse(text);
    if (!fields.contains("arrays")) fail("the way of reading is damaged: it names no arrays");
    // The JSON library would turn a negative or a real number into a place.
    for (const auto& place : fields.value("left_out", nlohmann::json::array())) {
      if (!place.is_number_unsigned()) fail("the way of reading is damaged at left_out");
    }
    for_each_field(reading, [&](const char* name, auto& field) {
      if (fields.contains(name)) fields[name].get_to(field);
    });
    reading.rules = migrate::reader_version(fields);
  } catch (const Json::exception& error) {
    fail("the way of reading is damaged: {}", error.what());
  }
  if (reading.sight.look_every < 1) fail("the way of reading is damaged at look_every");
  if (reading.rules < 0 || reading.rules > data::kReaderVersion)
    fail("its data was read by version {} of the rules, which this crtr does not know; upgrade it",
         reading.rules);
  return reading;
}

}  // namespace crtr

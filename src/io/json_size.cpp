#include "io/json_size.h"

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/limits.h"

namespace crtr {

void check_json_size(std::string_view json) {
  using Event = nlohmann::json::parse_event_t;
  constexpr std::size_t kMostKeysAndLists = 200'000;
  std::size_t parts = 0;
  std::size_t values = 0;
  const auto count = [&](std::size_t depth, Event event, const nlohmann::json& /*value*/) {
    const bool opens = event == Event::array_start || event == Event::object_start;
    if (opens && depth >= limits::kNesting) fail("brackets nest deeper than {}", limits::kNesting);
    if ((opens || event == Event::key) && ++parts > kMostKeysAndLists)
      fail("the JSON is over the limit of {} keys and lists", kMostKeysAndLists);
    if (event == Event::value && ++values > limits::kEpisodes)
      fail("the JSON is over the limit of {} values", limits::kEpisodes);
    return opens;  // So the parser goes into everything, and keeps nothing.
  };
  std::ignore = nlohmann::json::parse(json, count, false);
}

}  // namespace crtr

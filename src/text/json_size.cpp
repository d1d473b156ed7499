#include "text/json_size.h"

#include "core/fail.h"
#include "core/limits.h"

namespace crtr {

void check_json_size(std::string_view json) {
  constexpr std::size_t kMostKeysAndLists = 200'000;
  std::size_t depth = 0;
  std::size_t parts = 0;
  std::size_t commas = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    const bool opens = c == '[' || c == '{';
    if (opens && ++depth > limits::kNesting) fail("brackets nest deeper than {}", limits::kNesting);
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if ((opens || c == ':') && ++parts > kMostKeysAndLists)
      fail("the JSON is over the limit of {} keys and lists", kMostKeysAndLists);
    if (c == ',' && ++commas > limits::kEpisodes)
      fail("the JSON is over the limit of {} values", limits::kEpisodes);
  }
}

}  // namespace crtr

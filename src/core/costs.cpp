#include "core/costs.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "text/strings.h"

namespace crtr {
namespace {

bool is_whole(Cost cost) { return cost == std::floor(cost) && std::abs(cost) < 0x1p63; }

}  // namespace

Cost tidy_cost(Cost sum) {
  return is_whole(sum) ? sum : parse_number<Cost>(fmt::format("{:.12g}", sum)).value_or(sum);
}

nlohmann::ordered_json json_of_cost(Cost cost) {
  if (is_whole(cost)) return static_cast<std::int64_t>(cost);
  return cost;
}

}  // namespace crtr

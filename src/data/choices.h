#pragma once

#include <algorithm>
#include <cstdint>

#include "crtr/choice.h"
#include "crtr/reading.h"
#include "data/rules.h"

namespace crtr::data {

/// The value of an option that switches something off.
constexpr std::string_view kNone = "none";
/// The choice of `--axes` by which arrays are transposed before they are read.
constexpr std::string_view kValuesBeforeSteps = "episodes,values,steps";

/// What `--assume` takes. A model remembers those up to `one_state`, which describe a way of
/// recording. The others excuse one set of files, and only a run that resumes on them does.
enum class Assumption : std::uint8_t {
  resets,
  no_resets,
  no_padding,
  one_state,
  whole,
  same_order,
  same_rate,
};
constexpr auto names_of(Assumption /*tag*/) {
  return name_list("resets", "no-resets", "no-padding", "one-state", "whole", "same-order",
                   "same-rate");
}

/// What the user said, and the rules to read by.
struct Choices : DataChoices {
  Rules rules;

  bool assumes(Assumption what) const { return std::ranges::count(assume, name_of(what)) > 0; }
};

}  // namespace crtr::data

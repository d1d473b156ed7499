#pragma once

#include <algorithm>
#include <cstdint>

#include "crtr/choice.h"
#include "crtr/reading.h"

namespace crtr::data {

/// Rises when the same files would give other steps. src/migrate then reads as the last one did.
constexpr int kReaderVersion = 2;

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

/// What the user said, and what a migration may.
struct Choices : DataChoices {
  /// Nothing is looked for that was added to an archive, left over or misnamed, and a first line
  /// with text in it is a header.
  bool is_literal = false;
  /// Behind "# ", in a file of blank-separated fields.
  bool takes_commented_header = true;

  bool assumes(Assumption what) const { return std::ranges::count(assume, name_of(what)) > 0; }
};

}  // namespace crtr::data

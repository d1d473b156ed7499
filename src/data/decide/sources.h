#pragma once

#include "data/decide/extraction.h"

namespace crtr::data {

/// Looks for a column by which an episode's rows come from several sources in turn. If those are
/// parts of one thing, the extraction gets a table that has them side by side, and its cut. Throws
/// Error if they may as well be several agents.
void join_sources(const Part& part, const Choices& choices, Extraction& extraction, Notes& notes);

}  // namespace crtr::data

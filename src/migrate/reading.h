#pragma once

#include <nlohmann/json_fwd.hpp>

#include "data/decide/extraction.h"
#include "data/open.h"

// A run checks that its steps are the same when it resumes, and a model finds the episodes that it
// held out by their place. So data that an earlier reader read for them is read as it was then.
// Version 0 of the reader is that of c2d6e4b, and version 1 that of a6bf2a8.
namespace crtr::migrate {

/// Of a stored reading, which did not always say.
int reader_version(const nlohmann::json& reading);

/// For a run that began with an earlier reader, whose reading is in the options.
Dataset read_for_run(const data::Source& source, data::ReadOptions options);

/// For the request's model, which an earlier reader read for. Only its own data is read as then.
Dataset read_for_model(const data::Source& source, data::ReadOptions options,
                       const DataRequest& request);

/// These have all the faults of their versions. They need not refuse what those refused.
data::Extraction extract_as_version_0(const data::Part& part, const data::Choices& choices,
                                      const data::Precedent& precedent, data::Notes& notes);
data::Extraction extract_as_version_1(const data::Part& part, const data::Choices& choices,
                                      const data::Precedent& precedent, data::Notes& notes);

}  // namespace crtr::migrate

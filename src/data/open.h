#pragma once

#include <nlohmann/json_fwd.hpp>

#include "crtr/data.h"
#include "data/decide/read_options.h"

namespace crtr {

/// A longer error or warning loses its middle, since only users' names make it so.
constexpr std::size_t kLongestMessage = 1500;

namespace data {

/// Passes on the parts of the data.
using Source = std::function<void(const Choices&, const Sink&)>;

Dataset read_source(const Source& source, const ReadOptions& options);

}  // namespace data

/// How the run in `folder` read its data. Empty if it has no checkpoint to resume from.
std::optional<Reading> reading_of_run(const std::filesystem::path& folder);

/// As `open_data`, for a process that was told the `resumed` run's reading and cannot see its
/// folder.
Dataset open_data(const DataRequest& request, const std::optional<Reading>& resumed);

/// Episodes that are in memory already, of which every value is a feature. Only the request's model
/// and run count. Episode e spans [starts[e], starts[e + 1]). If they were `stacked` in one array,
/// throws Error where time seems to run along another of its axes than the second.
Dataset data_of(std::span<const double> values, std::span<const std::size_t> starts,
                const DataRequest& request, bool stacked = false);

/// What `info --data --json` prints. The data must come from one of the functions above.
nlohmann::ordered_json describe(const Dataset& data);

/// The same in a few lines, under a `title`. The last may be warnings.
std::vector<std::string> describe_in_words(const Dataset& data, std::string_view title);

}  // namespace crtr

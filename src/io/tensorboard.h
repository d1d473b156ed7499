#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace crtr {

/// The record that starts an event file.
std::string tensorboard_header();

/// A record of scalars at one step. `time` is in seconds since 1970.
std::string tensorboard_scalars(double time, std::int64_t step,
                                const std::map<std::string, double>& scalars);

}  // namespace crtr

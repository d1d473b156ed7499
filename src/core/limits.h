#pragma once

#include <cstddef>

// Limits on input, so that a mistake is refused quickly and does not exhaust the machine. Those of
// a single notation are beside its reader, and docs/reliability.md lists them all.
namespace crtr::limits {

constexpr std::size_t kMegabyte = std::size_t{1} << 20;

constexpr std::size_t kNesting = 32;
constexpr std::size_t kInstanceLine = 4 * kMegabyte;
constexpr std::size_t kLine = 64 * kMegabyte;
/// Of text that is read whole, such as plans.
constexpr std::size_t kTextFile = 256 * kMegabyte;
constexpr std::size_t kTextLines = 5'000'000;
constexpr std::size_t kPuzzleFile = 32 * kMegabyte;
constexpr std::size_t kTomlFile = kMegabyte;

constexpr std::size_t kModelHeader = 100'000'000;
constexpr std::size_t kModelFile = 8192 * kMegabyte;
constexpr std::size_t kParameters = 250'000'000;

constexpr std::size_t kValuesPerStep = std::size_t{1} << 20;
constexpr std::size_t kEpisodes = 20'000'000;
/// Any file may unpack to this much. Beyond it, it may grow by `kExpansion` times at most.
constexpr std::size_t kUnpacked = 1024 * kMegabyte;
constexpr std::size_t kExpansion = 200;

}  // namespace crtr::limits

#include "puzzles/permutation/json_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/fail.h"
#include "core/limits.h"

namespace crtr::perm {
namespace {

constexpr std::size_t kMostKeys = 1000;
constexpr int kMostKeysInAll = 50000;

}  // namespace

JsonFile::JsonFile(const Text& text)
    : source_(text.source), whole_(fmt::to_string(fmt::join(text.lines, "\n"))), root_(parse()) {}

std::size_t JsonFile::key_at(std::string_view key, std::size_t from) const {
  const std::size_t at = whole_.find(fmt::format("{:?}", key), from);
  return at == std::string::npos ? from : at;
}

std::string JsonFile::place_of(std::size_t byte) const {
  const auto before = std::string_view(whole_).substr(0, byte);
  return fmt::format("{}:{}", source_, std::ranges::count(before, '\n') + 1);
}

Json JsonFile::parse() const {
  std::vector<std::set<std::string>> keys;  // Of each object that is open.
  int keys_and_objects = 0;
  int lists = 0;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    const auto refuse = [&](std::string_view what, std::size_t limit) {
      fail("{}: the {} over the limit of {}", place_of(0), what, limit);
    };
    if (std::cmp_greater(depth, limits::kNesting))
      refuse("brackets nest too deeply,", limits::kNesting);
    if (event == Json::parse_event_t::array_start && depth > 1 && ++lists > kMostMoves)
      refuse("moves are", kMostMoves);
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event != Json::parse_event_t::key && event != Json::parse_event_t::object_start)
      return true;
    if (++keys_and_objects > kMostKeysInAll) refuse("keys are", kMostKeysInAll);
    if (keys.back().size() == kMostKeys) refuse("keys of an object are", kMostKeys);
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second)
      fail("{}: {} appears twice", place_of(whole_.rfind(value.dump())), value.dump());
    return true;
  };
  try {
    return Json::parse(whole_, watch, true, true);
  } catch (const Json::parse_error& error) {
    const std::string_view cause = error.what();
    fail("{}: this is not JSON: {}", place_of(error.byte - 1),
         cause.substr(cause.find(": ") + 2, 200));
  } catch (const Json::exception&) {
    fail("{}: a number is too large", place_of(0));
  }
}

std::optional<int> whole_number(const Json& value) {
  if (!value.is_number()) return std::nullopt;
  const auto number = value.get<double>();
  if (number != std::floor(number) || std::abs(number) > 1e9) return std::nullopt;
  return static_cast<int>(number);
}

Permutation whole_numbers(const Json& list, std::string_view move) {
  if (!list.is_array()) fail("move {} is not a list", move);
  Permutation numbers;
  for (const Json& entry : list) {
    const auto number = whole_number(entry);
    if (!number)
      fail("move {} holds {}, which is not a place's number", move,
           entry.is_structured() ? "a list" : entry.dump().substr(0, 40));
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace crtr::perm

#include "data/csv_table.h"

#include <algorithm>

#include "core/fail.h"
#include "core/limits.h"
#include "crtr/choice.h"
#include "text/strings.h"

namespace crtr {
namespace {

constexpr auto kEpisodeNames =
    name_list("episode", "ep", "trajectory", "traj", "demo", "demonstration", "rollout", "trial");
constexpr auto kTimeNames = name_list("step", "timestep", "frame", "t", "time", "timestamp",
                                      "seconds", "times", "timems", "datetime", "date");
constexpr auto kIndexNames = name_list("", "index", "idx", "id", "row", "unnamed0");

/// Matches "Episode ID", "episode_index" and "time (s)" to "episode" and "time".
bool is_called(std::string_view heading, std::span<const std::string_view> names) {
  std::string key = lowercase(heading.substr(0, heading.find_first_of("([")));
  std::erase_if(key, [](char c) { return is_ascii(c) && !is_letter(c) && !is_digit(c); });
  return std::ranges::any_of(names, [&](std::string_view name) {
    if (!key.starts_with(name)) return false;
    const std::string rest = key.substr(name.size());
    return rest.empty() || (name.size() > 1 && (rest == "id" || rest == "idx" || rest == "index" ||
                                                rest == "number" || rest == "no"));
  });
}

void check_width(const Lines& lines, const std::string& line, char delimiter) {
  if (line.size() > limits::kValuesPerStep &&
      std::ranges::count(line, delimiter) > std::ptrdiff_t{limits::kValuesPerStep}) {
    throw Error(lines.at(lines.taken() - 1, fmt::format("the row is over the limit of {} fields",
                                                        limits::kValuesPerStep)));
  }
}

}  // namespace

CsvTable::CsvTable(Lines& lines) : lines_(lines) {
  constexpr std::size_t kLongestPreamble = 100;
  for (; header_line_ < kLongestPreamble && lines.peek() != nullptr; ++header_line_) {
    const std::string line = *lines.take();
    for (const char delimiter : {',', ';', '\t', '|'}) {
      check_width(lines, line, delimiter);
      names_ = split_fields(line, delimiter);
      const auto episode =
          std::ranges::find_if(names_, [](auto& name) { return is_called(name, kEpisodeNames); });
      if (episode == names_.end() || std::ssize(names_) - std::ranges::count(names_, "") < 2)
        continue;
      delimiter_ = delimiter;
      episode_column_ = episode - names_.begin();
      return;
    }
  }
  throw Error(lines.at(
      0, "found no CSV header with a column called episode, and this is not HDF5, npy or npz"));
}

CsvTable::Role CsvTable::role(std::size_t column) const {
  const std::string& name = names_[column];
  if (column == episode_column_) return Role::episode;
  if (is_called(name, kTimeNames)) return Role::time;
  return is_called(name, kIndexNames) || is_called(name, kEpisodeNames) ? Role::label : Role::other;
}

std::optional<CsvTable::Fields> CsvTable::next_row() {
  while (const auto line = lines_.take()) {
    check_width(lines_, *line, delimiter_);
    Fields fields = split_fields(*line, delimiter_);
    if (std::ranges::all_of(fields, &std::string::empty) || fields == names_ ||
        fields[0].starts_with("# ") || fields[0] == "```")
      continue;
    const std::size_t width = names_.size();
    while (fields.size() > width && fields.back().empty()) fields.pop_back();
    while (fields.size() < width && names_[fields.size()].empty()) fields.emplace_back();
    if (fields.size() != width) {
      throw Error(lines_.at(
          lines_.taken() - 1,
          fmt::format("this row has {} fields and the header has {}", fields.size(), width)));
    }
    if (fields[episode_column_].empty())
      throw Error(lines_.at(lines_.taken() - 1, "the episode is missing"));
    return fields;
  }
  return std::nullopt;
}

/// Where commas do not part the fields, they may be decimal marks.
std::optional<double> CsvTable::number(std::string field) const {
  if (delimiter_ != ',') std::ranges::replace(field, ',', '.');
  if (field.starts_with("−")) field.replace(0, std::string_view("−").size(), "-");
  return parse_number<double>(std::string_view(field).substr(field.starts_with('+') ? 1 : 0));
}

}  // namespace crtr

#include "io/data/csv.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/fail.h"
#include "core/strings.h"
#include "crtr/choice.h"

namespace crtr {
namespace {

using Fields = std::vector<std::string>;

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

struct Header {
  std::size_t line = 0;
  char delimiter = ',';
  Fields names;
  std::size_t episode = 0;
};

Header find_header(const Text& text) {
  constexpr std::size_t kLongestPreamble = 100;
  for (std::size_t line = 0; line < std::min(text.lines.size(), kLongestPreamble); ++line) {
    for (const char delimiter : {',', ';', '\t', '|'}) {
      Fields names = split_fields(text.lines[line], delimiter);
      const auto episode =
          std::ranges::find_if(names, [](auto& name) { return is_called(name, kEpisodeNames); });
      if (episode == names.end() || std::ssize(names) - std::ranges::count(names, "") < 2) continue;
      return {line, delimiter, names, static_cast<std::size_t>(episode - names.begin())};
    }
  }
  throw Error(text.at(
      0, "found no CSV header with a column called episode, and this is not HDF5, npy or npz"));
}

class CsvReader {
 public:
  explicit CsvReader(const Text& text) : text_(text), header_(find_header(text)) {}

  Trajectories read(const Notify& notify) {
    split_rows();
    choose_columns(notify);
    Trajectories trajectories;
    trajectories.steps.layout.cols = static_cast<int>(features_.size());
    for (const std::size_t column : features_) {
      const std::string name = lowercase(header_.names[column]);
      if (std::ranges::count(trajectories.features, name) > 0)
        reject(header_.line, fmt::format("two columns are called {}", name));
      trajectories.features.push_back(name);
    }
    for (std::vector<Row>& rows : episodes_) {
      put_in_time_order(rows);
      for (std::size_t step = 0; step < rows.size(); ++step) {
        for (const std::size_t column : features_)
          trajectories.steps.values.push_back(feature(rows[step], step, column));
      }
      trajectories.end_episode();
    }
    return trajectories;
  }

 private:
  struct Row {
    std::size_t line;
    Fields fields;
    double time = 0;
  };

  [[noreturn]] void reject(std::size_t line, std::string_view cause) const {
    throw Error(text_.at(line, cause));
  }

  void split_rows() {
    std::map<std::string, std::size_t> numbers;
    const std::size_t width = header_.names.size();
    for (std::size_t line = header_.line + 1; line < text_.lines.size(); ++line) {
      Fields fields = split_fields(text_.lines[line], header_.delimiter);
      if (std::ranges::count(fields, "") == std::ssize(fields) || fields == header_.names ||
          fields[0].starts_with("# ") || fields[0] == "```")
        continue;
      while (fields.size() > width && fields.back().empty()) fields.pop_back();
      while (fields.size() < width && header_.names[fields.size()].empty()) fields.emplace_back();
      if (fields.size() != width)
        reject(line,
               fmt::format("this row has {} fields and the header has {}", fields.size(), width));
      const std::string& name = fields[header_.episode];
      if (name.empty()) reject(line, "the episode is missing");
      const auto [entry, fresh] = numbers.emplace(name, episodes_.size());
      if (fresh) episodes_.emplace_back();
      episodes_[entry->second].push_back({line, std::move(fields)});
    }
    if (episodes_.empty()) reject(header_.line, "there are no rows under the header");
  }

  /// Where commas do not part the fields, they may be decimal marks.
  std::optional<double> number(std::string field) const {
    if (header_.delimiter != ',') std::ranges::replace(field, ',', '.');
    if (field.starts_with("−")) field.replace(0, std::string_view("−").size(), "-");
    return parse_number<double>(std::string_view(field).substr(field.starts_with('+') ? 1 : 0));
  }

  bool holds_digits(std::size_t column) const {
    return std::ranges::any_of(episodes_, [&](const auto& rows) {
      return std::ranges::any_of(rows, [&](const Row& row) {
        const std::string& field = row.fields[column];
        return number(field) ||
               (!field.empty() && !is_letter(field[0]) && std::ranges::any_of(field, is_digit));
      });
    });
  }

  void choose_columns(const Notify& notify) {
    Fields left_out;
    for (std::size_t column = 0; column < header_.names.size(); ++column) {
      const std::string& name = header_.names[column];
      if (column == header_.episode) continue;
      const bool time = is_called(name, kTimeNames);
      if (time && !time_column_ && number(episodes_[0][0].fields[column])) time_column_ = column;
      if (!time && !is_called(name, kIndexNames) && !is_called(name, kEpisodeNames) &&
          holds_digits(column)) {
        features_.push_back(column);
      } else if (!name.empty()) {
        left_out.push_back(name);
      }
    }
    if (features_.empty()) reject(header_.line, "no column holds features");
    if (notify && !left_out.empty())
      notify(fmt::format("{}: not features: {}", text_.source, fmt::join(left_out, ", ")));
  }

  void put_in_time_order(std::vector<Row>& rows) const {
    if (!time_column_) return;
    for (Row& row : rows) {
      const auto time = number(row.fields[*time_column_]);
      if (!time || std::isnan(*time))
        reject(row.line, fmt::format("{} is '{}', not a number", header_.names[*time_column_],
                                     row.fields[*time_column_]));
      row.time = *time;
    }
    if (std::ranges::is_sorted(rows, {}, &Row::time)) return;
    std::ranges::stable_sort(rows, {}, &Row::time);
    const auto repeat = std::ranges::adjacent_find(rows, {}, &Row::time);
    if (repeat == rows.end()) return;
    reject(std::next(repeat)->line,
           fmt::format("episode {} starts over; give each episode a name of its own",
                       repeat->fields[header_.episode]));
  }

  float feature(const Row& row, std::size_t step, std::size_t column) {
    const std::string& field = row.fields[column];
    const auto value = number(field);
    if (!value || !std::isfinite(static_cast<float>(*value))) {
      reject(row.line,
             fmt::format("episode {}, step {}, column {} is '{}', not a finite number",
                         row.fields[header_.episode], step, header_.names[column], field));
    }
    if (const std::size_t mark = field.find_first_of(".,"); mark != std::string::npos) {
      if (decimal_mark_ != 0 && decimal_mark_ != field[mark]) {
        reject(row.line,
               fmt::format(
                   "'{}' is ambiguous, as other numbers use '{}'; write no thousands separators",
                   field, decimal_mark_));
      }
      decimal_mark_ = field[mark];
    }
    return static_cast<float>(*value);
  }

  const Text& text_;
  Header header_;
  std::vector<std::vector<Row>> episodes_;
  std::vector<std::size_t> features_;
  std::optional<std::size_t> time_column_;
  char decimal_mark_ = 0;
};

}  // namespace

Trajectories parse_csv(const Text& text, const Notify& notify) {
  return CsvReader(text).read(notify);
}

}  // namespace crtr

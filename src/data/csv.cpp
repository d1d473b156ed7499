#include "data/csv.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/fail.h"
#include "data/csv_table.h"
#include "io/bytes.h"
#include "text/strings.h"

namespace crtr {
namespace {

using Role = CsvTable::Role;

/// Only the last row settles which columns are features and what order an episode's rows have. So
/// the rows go to a spool as numbers, and from there to the builder.
class CsvReader {
 public:
  CsvReader(Lines& lines, DatasetBuilder& builder)
      : lines_(lines), table_(lines), builder_(builder) {
    for (std::size_t index = 0; index < table_.names().size(); ++index) {
      if (table_.role(index) == Role::other) columns_.push_back({index});
    }
    values_.resize(columns_.size());
  }

  void read(const Notify& notify) {
    while (const auto fields = table_.next_row()) keep_row(*fields);
    if (episodes_.empty()) reject(table_.header_line(), "there are no rows under the header");
    choose_features(notify);
    check_decimal_marks();
    for (const Episode& episode : episodes_) add_episode(episode);
  }

 private:
  struct Field {
    std::size_t line;
    std::string text;
  };
  /// A column that may be a feature, and the first field in it of each kind.
  struct Column {
    std::size_t index;
    bool holds_digits = false;
    std::optional<Field> not_finite, with_point, with_comma;
  };
  /// What comes before a row's values in the spool.
  struct Key {
    double time;
    std::size_t line;
    std::size_t offset;
  };
  struct Episode {
    std::string name;
    std::vector<std::pair<std::size_t, std::size_t>> stretches;  ///< Of the spool.
  };

  [[noreturn]] void reject(std::size_t line, std::string_view cause) const {
    throw Error(lines_.at(line, cause));
  }

  void keep_row(const CsvTable::Fields& fields) {
    const std::size_t line = lines_.taken() - 1;
    if (episodes_.empty()) choose_time_column(fields);
    const Key key{time_of(fields, line), line, rows_.size()};
    for (std::size_t i = 0; i < columns_.size(); ++i)
      values_[i] = value_of(columns_[i], fields[columns_[i].index], line);
    rows_.append(bytes_of<Key>({&key, 1}));
    rows_.append(bytes_of<float>(values_));
    builder_.tick(rows_.size() - key.offset);

    const std::string& name = fields[table_.episode_column()];
    const auto [entry, fresh] = number_of_.try_emplace(name, episodes_.size());
    if (fresh && episodes_.size() == limits::kEpisodes)
      reject(line, fmt::format("the data is over the limit of {} episodes", limits::kEpisodes));
    if (fresh) episodes_.push_back({name});
    auto& stretches = episodes_[entry->second].stretches;
    if (stretches.empty() || stretches.back().second != key.offset)
      stretches.emplace_back(key.offset, key.offset);
    stretches.back().second = rows_.size();
  }

  void choose_time_column(const CsvTable::Fields& first_row) {
    for (std::size_t index = 0; index < first_row.size() && !time_column_; ++index) {
      if (table_.role(index) == Role::time && table_.number(first_row[index])) time_column_ = index;
    }
  }

  double time_of(const CsvTable::Fields& fields, std::size_t line) const {
    if (!time_column_) return 0;
    const auto time = table_.number(fields[*time_column_]);
    if (!time || std::isnan(*time)) {
      reject(line, fmt::format("{} is '{}', not a number", table_.names()[*time_column_],
                               fields[*time_column_]));
    }
    return *time;
  }

  float value_of(Column& column, const std::string& field, std::size_t line) const {
    const auto number = table_.number(field);
    column.holds_digits =
        column.holds_digits || number ||
        (!field.empty() && !is_letter(field[0]) && std::ranges::any_of(field, is_digit));
    if (!number || !std::isfinite(static_cast<float>(*number))) {
      if (!column.not_finite) column.not_finite = {line, field};
      return 0;
    }
    if (!column.with_point && field.find('.') != std::string::npos)
      column.with_point = {line, field};
    if (!column.with_comma && field.find(',') != std::string::npos)
      column.with_comma = {line, field};
    return static_cast<float>(*number);
  }

  void choose_features(const Notify& notify) {
    std::vector<std::string> names;
    std::set<std::string> seen;
    CsvTable::Fields left_out = table_.names();
    left_out[table_.episode_column()].clear();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (!columns_[i].holds_digits) continue;
      features_.push_back(i);
      names.push_back(lowercase(std::exchange(left_out[columns_[i].index], "")));
      if (!seen.insert(names.back()).second)
        reject(table_.header_line(), fmt::format("two columns are called {}", names.back()));
    }
    if (features_.empty()) reject(table_.header_line(), "no column holds features");
    std::erase(left_out, "");
    if (notify && !left_out.empty())
      notify(fmt::format("{}: not features: {}", lines_.source(), fmt::join(left_out, ", ")));
    builder_.set_layout({.cols = static_cast<int>(features_.size())}, std::move(names));
  }

  /// The feature that has the earliest field of a kind, if any has one.
  const Column* first_with(std::optional<Field> Column::* kind) const {
    const Column* first = nullptr;
    for (const std::size_t i : features_) {
      const std::optional<Field>& field = columns_[i].*kind;
      if (field && (first == nullptr || field->line < (first->*kind)->line)) first = &columns_[i];
    }
    return first;
  }

  void check_decimal_marks() const {
    const Column* points = first_with(&Column::with_point);
    const Column* commas = first_with(&Column::with_comma);
    if (points == nullptr || commas == nullptr) return;
    const bool comma_is_odd =
        std::pair(commas->with_comma->line, commas) > std::pair(points->with_point->line, points);
    const Field& odd = comma_is_odd ? *commas->with_comma : *points->with_point;
    reject(
        odd.line,
        fmt::format("'{}' is ambiguous, as other numbers use '{}'; write no thousands separators",
                    odd.text, comma_is_odd ? '.' : ','));
  }

  std::vector<Key> keys_in_time_order(const Episode& episode) const {
    std::vector<Key> keys;
    for (const auto& [begin, end] : episode.stretches) {
      for (std::size_t offset = begin; offset < end;
           offset += sizeof(Key) + values_.size() * sizeof(float))
        rows_.read(offset, std::as_writable_bytes(std::span(&keys.emplace_back(), 1)));
    }
    if (std::ranges::is_sorted(keys, {}, &Key::time)) return keys;
    std::ranges::stable_sort(keys, {}, &Key::time);
    const auto repeat = std::ranges::adjacent_find(keys, {}, &Key::time);
    if (repeat == keys.end()) return keys;
    reject(
        std::next(repeat)->line,
        fmt::format("episode {} starts over; give each episode a name of its own", episode.name));
  }

  void add_episode(const Episode& episode) {
    const Column* faulty = first_with(&Column::not_finite);
    const std::vector<Key> keys = keys_in_time_order(episode);
    std::vector<float> features(features_.size());
    for (std::size_t step = 0; step < keys.size(); ++step) {
      if (faulty != nullptr && faulty->not_finite->line == keys[step].line) {
        reject(
            keys[step].line,
            fmt::format("episode {}, step {}, column {} is '{}', not a finite number", episode.name,
                        step, table_.names()[faulty->index], faulty->not_finite->text));
      }
      rows_.read(keys[step].offset + sizeof(Key), std::as_writable_bytes(std::span(values_)));
      for (std::size_t i = 0; i < features.size(); ++i) features[i] = values_[features_[i]];
      builder_.add(features);
    }
    builder_.end_episode();
  }

  Lines& lines_;
  CsvTable table_;
  DatasetBuilder& builder_;
  std::vector<Column> columns_;
  std::vector<std::size_t> features_;  ///< Places in `columns_`.
  std::optional<std::size_t> time_column_;
  std::vector<float> values_;
  Spool rows_;
  std::vector<Episode> episodes_;
  std::map<std::string, std::size_t> number_of_;
};

}  // namespace

void read_csv(Lines& lines, const Notify& notify, DatasetBuilder& builder) {
  CsvReader(lines, builder).read(notify);
}

}  // namespace crtr

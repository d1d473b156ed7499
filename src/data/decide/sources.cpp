#include "data/decide/sources.h"

#include <map>

#include "core/watch.h"
#include "data/decide/keys.h"
#include "data/decide/tracks.h"
#include "data/decide/views.h"
#include "text/user_names.h"

namespace crtr::data {
namespace {

constexpr std::size_t kRowsLooked = 2048;
constexpr std::size_t kColumnsLooked = 200;
constexpr std::size_t kMostSources = 200;

/// A row whose source is another than that of the row before, and has had a row already.
struct Turn {
  std::size_t row;
  std::size_t before;
  std::size_t own_before;
};

bool may_measure(const Member& column, const Cut& cut) {
  const Meaning said = meaning_of(column.name);
  return column.is_numeric() && column.kind != Member::Kind::dates &&
         (said == Meaning::nothing || said == Meaning::action) && !mentions_time(column.name) &&
         !names_part_of_a_time(column.name) && std::ranges::count(cut.used, &column) == 0;
}

std::vector<std::string> first_cells(const Member& column, std::size_t count) {
  std::vector<std::string> cells;
  for (const ReadText next = column.texts(); cells.size() < count; cells.push_back(next()))
    check_stop_at(cells.size());
  return cells;
}

std::vector<Turn> turns_by(const Member& column,
                           const std::vector<std::vector<std::size_t>>& tracks, std::size_t rows) {
  const std::vector<std::string> sources = first_cells(column, rows);
  std::vector<Turn> turns;
  for (const std::vector<std::size_t>& track : tracks) {
    std::map<std::string_view, std::size_t> latest;
    for (std::size_t i = 0; i < track.size(); ++i) {
      const auto [entry, is_new] = latest.try_emplace(sources[track[i]], track[i]);
      if (!is_new && entry->second != track[i - 1])
        turns.push_back({track[i], track[i - 1], entry->second});
      entry->second = track[i];
    }
    if (latest.size() > kMostSources) return {};
  }
  return turns;
}

/// Whether most values are much nearer to their source's last than to the row before.
bool values_take_turns(const Members& measures, const Member& source,
                       const std::vector<Turn>& turns, std::size_t rows) {
  std::size_t varying = 0;
  std::size_t alternating = 0;
  for (const Member* column : measures) {
    if (column == &source || varying >= kColumnsLooked || column->count(1) > kColumnsLooked)
      continue;
    const auto width = static_cast<std::size_t>(column->count(1));
    const std::vector<double> values = column->load(rows * width);
    for (std::size_t i = 0; i < width; ++i) {
      double across = 0;
      double along = 0;
      for (const auto& [row, before, own_before] : turns) {
        across += std::abs(values[row * width + i] - values[before * width + i]);
        along += std::abs(values[row * width + i] - values[own_before * width + i]);
      }
      // What is the same all through a source only repeats its name.
      varying += along > 0 ? 1 : 0;
      alternating += along > 0 && across > 2 * along ? 1 : 0;
    }
  }
  return 2 * alternating > varying;
}

/// For each row of `lead`, the nearest in time of `rows`.
void add_nearest(const std::vector<std::size_t>& lead, const std::vector<std::size_t>& rows,
                 const std::vector<double>& times, std::vector<std::size_t>& out) {
  std::size_t at = 0;
  for (std::size_t step = 0; step < lead.size(); ++step) {
    if (times.empty() || rows.size() == lead.size()) {
      at = step * rows.size() / lead.size();
    } else {
      const auto gap = [&](std::size_t i) { return std::abs(times[rows[i]] - times[lead[step]]); };
      while (at + 1 < rows.size() && gap(at + 1) <= gap(at)) ++at;
    }
    out.push_back(rows[at]);
  }
}

/// An episode has a step for each row of its busiest source.
void put_side_by_side(const Part& part, const Member& source, Extraction& extraction) {
  using Rows = std::vector<std::size_t>;
  const Cut old = extraction.cut;
  const std::vector<std::string> names = first_cells(source, old.rows);
  std::map<std::string, Rows, decltype(&is_naturally_before)> rows_of(is_naturally_before);
  for (std::size_t row = 0; row < names.size(); ++row) rows_of[names[row]].push_back(row);
  for (auto& [name, rows] : rows_of) {
    if (rows.size() == 1)
      part.reject(rows[0], fmt::format("no other row has the {} '{}'; is it a slip?", source.name,
                                       shown_name(name)));
    rows.clear();
  }
  Rows leads;
  for (Track& track : extraction.cut.episodes) {
    check_stop();
    std::map<std::string, Rows> own;
    for (const std::size_t row : track.rows()) own[names[row]].push_back(row);
    if (own.empty()) continue;
    const Rows& lead = std::ranges::max_element(own, {}, [](const auto& each) {
                         return each.second.size();
                       })->second;
    for (auto& [name, rows] : rows_of) {
      if (!own.contains(name))
        part.reject(lead[0],
                    fmt::format("this episode has no row whose {} is '{}', as others have; to read "
                                "each source by itself, add {} to --episode-column",
                                source.name, shown_name(name), source.name));
      add_nearest(lead, own[name], old.times, rows);
    }
    track.stretches = {{leads.size(), lead.size()}};
    leads.insert(leads.end(), lead.begin(), lead.end());
  }
  const auto table = std::make_shared<Part>(part);
  table->members.clear();
  for (const Member& column : part.members) {
    if (column.shape.empty() || &column == &source) continue;
    if (!may_measure(column, old)) {
      table->members.push_back(gathered(column, leads));
      continue;
    }
    for (const auto& [name, rows] : rows_of) {
      table->members.push_back(gathered(column, rows));
      table->members.back().name += '/' + name;
    }
  }
  if (part.line_of)
    table->line_of = [lines = part.line_of, leads](std::size_t row) { return lines(leads[row]); };
  extraction.cut.rows = leads.size();
  for (const Member*& used : extraction.cut.used) used = table->find(used->name);
  if (old.time != nullptr) extraction.cut.time = table->find(old.time->name);
  extraction.cut.times.resize(old.times.empty() ? 0 : leads.size());
  for (std::size_t i = 0; i < extraction.cut.times.size(); ++i)
    extraction.cut.times[i] = old.times[leads[i]];
  extraction.table = table;
}

}  // namespace

void join_sources(const Part& part, const Choices& choices, Extraction& extraction, Notes& notes) {
  constexpr std::size_t kFewestTurns = 8;
  const Cut& cut = extraction.cut;
  const std::size_t rows = std::min(cut.rows, kRowsLooked);
  std::vector<std::vector<std::size_t>> tracks;
  for (const Track& track : cut.episodes) {
    std::vector<std::size_t> own = track.rows();
    std::erase_if(own, [&](std::size_t row) { return row >= rows; });
    if (own.size() > 2) tracks.push_back(std::move(own));
  }
  Members measures;
  Members candidates;
  for (const Member& column : part.members) {
    if (may_measure(column, cut) && !is_ignored(part, column, choices)) measures.push_back(&column);
    const Meaning said = meaning_of(column.name);
    const bool may_name = !column.is_numeric() || said == Meaning::nothing ||
                          said == Meaning::perhaps_id || said == Meaning::grouping ||
                          column.name == "id";
    if (may_name && column.texts && column.shape.size() == 1 &&
        std::ranges::count(cut.used, &column) == 0 &&
        (!column.is_numeric() || part.members.size() <= kColumnsLooked) && is_discrete(column))
      candidates.push_back(&column);
  }
  std::ranges::stable_partition(candidates,
                                [](const Member* column) { return names_a_part(column->name); });
  for (const Member* column : candidates) {
    const std::vector<Turn> turns = turns_by(*column, tracks, rows);
    if (turns.size() < std::max(kFewestTurns, rows / 20)) continue;
    const bool is_part = names_a_part(column->name);
    const bool always_turns = is_part && !column->is_numeric() && 4 * turns.size() > 3 * rows;
    if (!always_turns && !values_take_turns(measures, *column, turns, rows)) continue;
    if (!is_part && !choices.assumes(Assumption::one_state)) {
      part.reject(
          turns[0].before,
          fmt::format("the rows come from several sources in turn, as {0} shows; if each is an "
                      "agent with steps of its own, "
                      "add {0} to --episode-column, if they are parts of one state, say --assume "
                      "one-state, and to take the rows as they are, --time-column none",
                      shown_name(column->name)));
    }
    notes.order(fmt::format("the rows of each {} side by side", column->name));
    return put_side_by_side(part, *column, extraction);
  }
}

}  // namespace crtr::data

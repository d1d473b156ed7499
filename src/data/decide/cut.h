#pragma once

#include <cmath>

#include "data/decide/read_options.h"

namespace crtr::data {

using Members = std::vector<const Member*>;

/// Some of a part's rows, in the order of time.
struct Track {
  struct Stretch {
    std::size_t first;
    std::size_t count;
  };

  std::string id;
  std::vector<Stretch> stretches;
  /// Its first and last step, if a column counts them.
  double first_count = NAN;
  double last_count = NAN;

  void add(std::size_t first, std::size_t count = 1);
  std::size_t length() const;
  std::vector<std::size_t> rows() const;
  /// Its own among a value for each row.
  std::vector<double> pick(const std::vector<double>& values) const;
  void reverse();
};

/// A part, cut into episodes. A row in none of them is padding.
struct Cut {
  std::size_t leading = 1;  ///< How many axes of an array count its rows.
  std::size_t rows = 0;
  std::vector<Track> episodes;
  Members used;                  ///< To tell the episodes apart and order them.
  const Member* time = nullptr;  ///< What orders them.
  std::vector<double> times;     ///< Of each row, if anything counts them.
  bool is_flagged = false;       ///< Only flags end the episodes.
  bool is_open = false;          ///< Nothing marks the end of the last.
};

/// For a table, or arrays with a row for each step.
Cut cut_rows(const Part& part, std::size_t rows, const Choices& choices, Notes& notes);

/// The column of a table that is time beyond doubt, or null.
const Member* find_sure_time(const Part& table, const Cut& cut);
/// Puts each episode in the order of time, if the part says what that is.
void order_steps(const Part& part, const Choices& choices, Cut& cut, Notes& notes);
/// Throws Error if many rows share a step, as those of several agents do. A clock may just be
/// coarse.
void check_repeats(const Part& part, const Cut& cut);

}  // namespace crtr::data

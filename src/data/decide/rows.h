#pragma once

#include "data/decide/extraction.h"
#include "data/spool.h"

namespace crtr::data {

/// Reads the rows of an extraction's members, side by side. Where the episodes do not lie in the
/// order of the rows, it reads them all into a spool first.
class RowReader {
 public:
  using Visit = std::function<void(std::size_t first_row, std::span<const double> rows)>;

  explicit RowReader(const Extraction& extraction);

  /// Takes the episodes' stretches in turn.
  void read(const Track::Stretch& stretch, const Visit& visit);
  /// Reads past the last episode, so that a checksum at the end of a file is checked.
  void finish();

 private:
  void next_rows(std::size_t count);
  void skip_to(std::size_t row);

  std::vector<std::pair<ReadNumbers, std::size_t>> members_;  ///< With their widths.
  std::size_t width_ = 0;
  std::size_t at_once_ = 1;
  std::size_t total_;
  std::size_t next_ = 0;
  std::vector<double> rows_, own_;
  std::optional<Spool> spool_;
};

}  // namespace crtr::data

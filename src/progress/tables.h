#pragma once

#include "crtr/progress.h"
#include "data/table_writer.h"

namespace crtr::progress {

/// The files of `crtr progress`, written an episode at a time. Either path may be empty.
class Tables {
 public:
  /// `data` must have a provenance, and outlive the tables. `for_lerobot` adds the columns that
  /// LeRobot's weighted training reads, and throws Error if two steps would share an index.
  Tables(const Dataset& data, const std::filesystem::path& steps,
         const std::filesystem::path& episodes, bool for_lerobot);

  void add(std::size_t episode, const EpisodeProgress& judged);
  void commit();

 private:
  data::Column ids(std::size_t episode, std::size_t count) const;
  void add_steps(std::size_t episode, const EpisodeProgress& judged);

  const Dataset& data_;
  bool for_lerobot_;
  bool ids_are_numbers_ = true;
  std::unique_ptr<data::TableWriter> steps_, episodes_;
};

/// Whether someone should look at an episode before training on it.
inline bool is_doubtful(const EpisodeProgress& judged) { return judged.quality < 0.5; }

/// As JSON, with numbers if all are, which is what LeRobot takes.
std::string list_of_ids(const std::vector<std::string>& ids);

/// Its doubts in one sentence.
std::string doubts_of(const EpisodeProgress& judged);

}  // namespace crtr::progress

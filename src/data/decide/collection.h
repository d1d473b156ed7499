#pragma once

#include "data/decide/cut.h"
#include "data/decide/selection.h"
#include "data/decide/step_store.h"

namespace crtr::data {

/// Everything that has been read, before the values have had their say.
struct Collection {
  /// One value of a row.
  struct Value {
    std::size_t array;  ///< Its place in `arrays`.
    std::size_t index;  ///< Within that.
    Wanted wanted;
  };
  struct Array {
    std::string name;
    std::size_t width;
    std::vector<std::string> value_names;
  };
  /// Where ids are unique.
  struct Scope {
    std::string name;
    std::size_t path;  ///< Which of the user's it came from.
  };
  struct Episode : Provenance::Episode {
    double rate = 0;
    bool is_rate_declared = false;
    bool is_keyed = false;  ///< Its id stands in a column.
    bool is_named_after_file = false;
    bool is_flagged = false;  ///< Only flags cut it, and those may miss an end.
    bool is_open = false;     ///< Its file ends with no mark that it does.
  };
  /// Some of the steps, as an episode like the one at `like`.
  struct Piece {
    std::size_t like;
    Track steps;  ///< Its id is added to that episode's.
  };

  std::vector<Array> arrays;
  std::vector<Value> values;
  bool is_table = false;
  bool is_timed = true;  ///< Every part says in which order its steps come.
  Layout cells;          ///< Categorical if the data is a puzzle's.
  /// Of the values that are wanted at all.
  std::optional<StepStore> steps;
  std::vector<std::size_t> starts{0};
  std::vector<std::string> files;
  std::vector<Scope> scopes;  ///< One for each file.
  std::vector<Episode> episodes;
  /// Of every step, or of none.
  std::shared_ptr<Spool> frames = std::make_shared<Spool>(limits::kMegabyte);
  /// Of every step of files that may share episodes, or NaN. Rearranging drops them.
  std::shared_ptr<Spool> times = std::make_shared<Spool>(limits::kMegabyte);

  std::size_t length(std::size_t episode) const { return starts[episode + 1] - starts[episode]; }
  bool has_frames() const { return frames->size() == starts.back() * sizeof(Provenance::Frame); }
  /// With its place, as in `state[3]`.
  std::string name_of(const Value& value) const;
  /// For a message: with the file's own name for it, if there is one.
  std::string title_of(const Value& value) const;
  /// For a message.
  std::string place_of(std::size_t episode, std::size_t step) const;
  Piece whole(std::size_t episode) const;
  /// Makes these the episodes.
  void rearrange(const std::vector<Piece>& pieces);
};

/// Each of these changes the episodes where the files or their values call for it, and says so.
void join_across_files(Collection& all, Notes& notes);
void drop_padding(Collection& all, Notes& notes);
/// Throws Error for resets inside episodes that the files mark surely.
void cut_at_resets(Collection& all, const ReadOptions& options, Notes& notes);
/// Returns the steps a second that the episodes then share, or 0. Throws Error if the model's
/// differ.
double settle_rate(Collection& all, const ReadOptions& options, Notes& notes);

/// Throws Error if the steps come from several sources in turn.
void check_one_source(const Collection& all);

/// Mends the episodes, leaves out the values that only count time, and centres those that need it.
Dataset conclude(Collection all, const ReadOptions& options, Notes& notes);

}  // namespace crtr::data

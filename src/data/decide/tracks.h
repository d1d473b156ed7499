#pragma once

#include "data/decide/cut.h"
#include "data/names.h"

// The ways to cut rows, with no say in which applies.
namespace crtr::data {

Track whole_track(std::size_t first, std::size_t count);
/// Throws Error if there are too many.
void check_episode_count(std::size_t count);

bool has_row_each(const Member& member, std::size_t rows);
Members meaning(const Part& part, Meaning wanted);
std::string names_of(const Members& members, std::string_view between);
/// Its values one at a time, with numbers written out.
ReadText read_texts(const Member& member);
/// Whether it holds text, or begins with whole numbers.
bool is_discrete(const Member& member);

/// A track for each combination of the keys' values, in the order in which they first appear. The
/// first key alone gives the ids, if it can.
std::vector<Track> by_keys(const Part& part, const Members& keys, std::size_t rows);

/// Where any of the flags is set, each of which has a value for each row.
std::vector<bool> flagged(const Part& part, const Members& flags, std::size_t rows);
/// A flag that stays set to the end of a file ends one episode, and not one for each step.
void keep_tail_whole(std::vector<bool>& ends);
/// Cuts `track` after each of its `ends`, and before each of its `starts`. Either may be empty.
void split_track(const Track& track, const std::vector<bool>& ends, const std::vector<bool>& starts,
                 std::vector<Track>& out);

/// Each must be a whole number from 0 to `most`.
std::vector<std::size_t> whole_numbers(const Member& member, std::size_t most);
/// Episodes by steps, each cut to its entry in `lengths` if those are given.
Cut cut_padded(const Member& example, const Member* lengths);

/// Sorts a track by `times`, and returns whether that changed it. Throws Error if two steps have
/// the same time, unless the track is in order or in the reverse of it.
bool sort_track(const Part& part, const std::vector<double>& times, Track& track);
/// A cell as it is written.
std::string spelling(const Member& member, std::size_t row);

}  // namespace crtr::data

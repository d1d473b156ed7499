#pragma once

#include "data/open.h"
#include "video/footage.h"

namespace crtr::video {

/// The episodes of some LeRobot sets, with the moment of the videos that each step stands for.
class Moments {
 public:
  Moments(const data::Source& source, data::ReadOptions options, std::vector<Footage> sets);

  /// Its values are of no use to others.
  const Dataset& episodes() const { return episodes_; }
  /// Empty if its set does not say where the video is.
  std::optional<Provenance::Still> start_of(std::size_t episode, const std::string& camera) const;
  /// From that start.
  double seconds_at(std::size_t episode, std::size_t step) const;
  double fps_of(std::size_t episode) const { return set_of(episode).fps(); }

 private:
  const Footage& set_of(std::size_t episode) const;
  /// The step's episode_index and its time.
  std::vector<float> values_at(std::size_t episode, std::size_t step) const;

  std::vector<Footage> sets_;
  Dataset episodes_;
};

}  // namespace crtr::video

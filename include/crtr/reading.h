#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace crtr {

/// What a user says about files of trajectories. Whatever is empty is decided from the files.
struct DataChoices {
  /// The arrays, groups or columns that hold the features. `name[3]` and `name[3:7]` are values.
  std::vector<std::string> keys;
  std::vector<std::string> ignore;
  /// What tells episodes apart, or "none" if each file is one episode.
  std::vector<std::string> episode_columns;
  /// What orders an episode's steps, or "none" to keep the file's order.
  std::string time_column;
  /// What an array's first axes count: "episodes,steps", "steps,envs" or "steps".
  std::string axes;
  /// What the files cannot settle: "resets", "no-resets", "no-padding", "one-state", "whole",
  /// "same-order" or "same-rate".
  std::vector<std::string> assume;
  double fps = 0;  ///< Episodes are resampled to this many steps a second.
  /// Those of a LeRobot set whose videos are the features, or "none" to read its states.
  std::vector<std::string> cameras;
  /// The network that embeds their frames: a name on Hugging Face's hub, or a folder.
  std::string vision;
};

/// How videos became features.
struct Sight {
  std::vector<std::string> cameras;  ///< Empty if the features are not of videos.
  std::string vision;
  std::string weights;  ///< A hash of that network.
  /// The steps from one embedded frame to the next. Those between repeat the earlier.
  int look_every = 1;
};

/// How a data set was read, so that a model's later data can be read alike.
struct Reading {
  /// Their values, side by side, make a row. Empty if the data came from no reader.
  std::vector<std::string> arrays;
  std::vector<std::size_t> left_out;  ///< The places in that row which are not features.
  /// Empty, or for each feature what was subtracted before it was narrowed to a float.
  std::vector<double> origin;
  std::vector<std::string> episode_columns;  ///< Like the next two, as the user chose.
  std::string time_column;
  std::string axes;
  /// The reader's version, which rises when the same files would give other steps.
  int rules = 0;
  /// Empty, or for each array the files' names for its values, of which there may be none.
  std::vector<std::vector<std::string>> value_names;
  double rate = 0;                  ///< Steps a second; 0 if the files do not say.
  std::vector<std::string> assume;  ///< Like the next, as the user chose.
  double fps = 0;
  /// What a verdict calls each feature. Empty if they are very many.
  std::vector<std::string> titles;
  Sight sight;
};

/// What the reader understood, in words.
struct Decision {
  struct Remark {
    std::string name;
    std::string reason;
  };

  std::vector<std::string> formats;
  std::vector<std::string> episodes;  ///< What ends an episode.
  std::vector<std::string> order;
  std::vector<std::string> features;
  std::vector<Remark> left_out;
  std::vector<std::string> warnings;
  std::vector<Remark> lost;  ///< Episodes, by their ids, whose videos cannot be read.
};

/// What is known about a data set besides its steps.
struct Provenance {
  struct Episode {
    std::string id;  ///< The file's own, or empty.
    std::uint32_t file = 0;
    std::optional<bool> success;   ///< As the file labels it. Training never looks at this.
    std::string task;              ///< Empty if the files name none.
    std::optional<bool> held_out;  ///< By the files' own split, if they have one.
    /// Of its videos, or 0. It stands for the values, whose last digits differ between processors.
    std::uint64_t digest = 0;
  };
  /// A moment of a video.
  struct Still {
    std::string file;
    double seconds = 0;
  };
  /// A step's numbers in LeRobot's columns `index` and `frame_index`.
  struct Frame {
    std::int64_t index = 0;
    std::int64_t frame_index = 0;
  };

  Reading reading;
  Decision decision;
  std::vector<std::string> files;
  std::vector<Episode> episodes;
  /// Of each step of an episode. They count from 0 where the files have no such columns.
  std::function<std::vector<Frame>(std::size_t episode)> frames;
  /// What each camera shows at a step. Empty unless the features are of videos.
  std::function<std::vector<Still>(std::size_t episode, std::size_t step)> stills;
};

}  // namespace crtr

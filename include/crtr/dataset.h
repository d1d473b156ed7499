#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "crtr/observations.h"
#include "crtr/reading.h"

namespace crtr {

/// Episodes that are fetched as they are needed, so that together they may be larger than memory.
/// Immutable: copies and selections share the steps, and threads may share a data set.
class Dataset {
 public:
  /// Appends `count` steps from `first` on, counting through all episodes.
  using Fetch = std::function<void(std::size_t first, std::size_t count, Observations& out)>;

  /// Episode e spans [starts[e], starts[e + 1]).
  Dataset(Layout layout, std::span<const std::size_t> starts, std::vector<std::string> features,
          Fetch fetch, std::shared_ptr<const Provenance> provenance = {});
  explicit Dataset(Trajectories trajectories);
  /// Copies no steps, so `trajectories` must outlive the result.
  static Dataset view(const Trajectories& trajectories);

  const Layout& layout() const { return layout_; }
  /// A name for each value of a step, if the file had them.
  const std::vector<std::string>& features() const { return features_; }
  std::size_t count() const { return episodes_.size(); }
  std::size_t length(std::size_t episode) const { return episodes_[episode].length; }

  /// Null unless the steps were read from files.
  const Provenance* provenance() const { return provenance_.get(); }
  /// An episode's place among all that were read, whatever has been selected since.
  std::size_t number(std::size_t episode) const { return episodes_[episode].number; }
  /// The file's own id for an episode, or else its number.
  std::string id(std::size_t episode) const;

  /// Appends `steps` steps of an episode, from `first` on.
  void read(std::size_t episode, std::size_t first, std::size_t steps, Observations& out) const;
  /// Visits an episode's steps in order, a few megabytes at a time.
  void scan(std::size_t episode, const std::function<void(const Observations&)>& visit) const;
  /// Everything, in memory.
  Trajectories load() const;

  /// Throws Error for an episode that is not there.
  Dataset select(std::span<const std::size_t> episodes) const;

 private:
  struct Extent {
    std::size_t first;
    std::size_t length;
    std::size_t number;
  };

  Layout layout_;
  std::vector<Extent> episodes_;
  std::vector<std::string> features_;
  Fetch fetch_;
  std::shared_ptr<const Provenance> provenance_;
};

}  // namespace crtr

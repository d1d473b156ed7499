#pragma once

#include <map>

#include "analysis/page.h"
#include "crtr/progress.h"

namespace crtr {

/// The report of `crtr progress`: a curve for every episode, the worst first, and frames of the
/// worst.
class ProgressPage {
 public:
  /// The more episodes there are, the fewer points each curve gets. `data` must outlive it.
  explicit ProgressPage(const Dataset& data);

  void add(std::size_t episode, const EpisodeProgress& judged);
  Page finish(const std::string& source) &&;

 private:
  struct Curve {
    float quality;
    bool doubtful;
    nlohmann::json summary;
    std::vector<nlohmann::json> points;
    std::size_t episode;
    std::size_t
        telling_step;  ///< The moment of its worst doubt, or else the step that is least usual.
  };

  /// For the first curves, by their ids.
  nlohmann::json frames() const;

  const Dataset& data_;
  std::size_t most_points_;
  std::vector<Curve> curves_;
  std::map<std::string, std::size_t> uses_;
};

}  // namespace crtr

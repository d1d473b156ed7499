#pragma once

#include <map>

#include "analysis/page.h"
#include "crtr/progress.h"

namespace crtr {

/// The report of `crtr progress`: a curve for every episode, the worst first.
class ProgressPage {
 public:
  /// The more episodes there will be, the fewer points each curve gets.
  explicit ProgressPage(std::size_t episodes);

  void add(const std::string& whole_id, const EpisodeProgress& judged);
  Page finish(const std::string& source) &&;

 private:
  struct Curve {
    float quality;
    bool doubtful;
    nlohmann::json summary;
    std::vector<nlohmann::json> points;
  };

  std::size_t most_points_;
  std::vector<Curve> curves_;
  std::map<std::string, std::size_t> uses_;
};

}  // namespace crtr

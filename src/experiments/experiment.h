#pragma once

#include <string>
#include <vector>

#include "analysis/report.h"

namespace crtr {

/// What `crtr reproduce` runs: every variant on every domain, each put to every trial.
struct Experiment {
  struct Variant {
    std::string label;
    std::string learner = "crtr";
    std::vector<std::string> settings;  ///< Each "key=value".
    std::vector<std::string> domains;   ///< Those it applies to; empty for all.
  };
  struct DomainTrial {
    Trial trial;
    std::vector<std::string> domains;
  };

  std::string name;
  std::string title;
  std::string note;
  std::vector<std::string> domains;  ///< "data" stands for the user's trajectory files.
  std::vector<Variant> variants;
  std::vector<DomainTrial> trials;
  std::vector<Published> published;
  int hamming_batch = 0;  ///< If not 0, also chart the pair accuracy of Hamming distance.

  /// A built-in experiment, or a TOML file.
  static Experiment load(const std::string& name);
  static std::vector<std::string_view> built_in();
};

}  // namespace crtr

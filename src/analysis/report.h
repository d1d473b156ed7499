#pragma once

#include <span>
#include <string>

#include "analysis/assessment.h"
#include "analysis/page.h"

namespace crtr {

/// A figure from the paper, to show beside ours.
struct Published {
  std::string subject;  ///< A domain, or a word in a data file's name.
  std::string label;
  std::string trial;
  std::string measure;  ///< "solved", "length" or "spearman".
  std::int64_t budget = 0;
  double value = 0;
};

/// Tables, curves, t-SNE and replays for runs on one domain or data set. All have the same trials.
Section report_on(std::string title, std::span<const Assessment> runs,
                  std::span<const Published> published = {});

struct Interval {
  double mean = 0;
  double half_width = 0;  ///< Of Student's 95% interval; 0 for a single value.
};
Interval interval_of(std::span<const double> values);

}  // namespace crtr

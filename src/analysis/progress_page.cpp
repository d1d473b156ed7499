#include "analysis/progress_page.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "progress/tables.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostEpisodes = 20'000;
constexpr std::size_t kPointsInAll = 200'000;

double rounded(float value) { return std::round(value * 1e3) / 1e3; }

}  // namespace

ProgressPage::ProgressPage(std::size_t episodes)
    : most_points_(std::min<std::size_t>(kPointsInAll / episodes, 150)) {
  if (episodes > kMostEpisodes)
    fail("{} episodes are over a report's limit of {}; --episodes writes a table of any size",
         episodes, kMostEpisodes);
}

void ProgressPage::add(const std::string& whole_id, const EpisodeProgress& judged) {
  // The page tells curves apart by their ids, which may be alike once they are cut.
  std::string id = shown_name(whole_id);
  if (const std::size_t uses = ++uses_[id]; uses > 1) id += fmt::format(" ({})", uses);
  const std::size_t length = judged.progress.size();
  const bool doubtful = progress::is_doubtful(judged);
  Curve& curve =
      curves_.emplace_back(judged.quality, doubtful,
                           Json::array({id, rounded(judged.success), rounded(judged.quality),
                                        length, progress::doubts_of(judged)}));
  const std::size_t count = std::min(most_points_, length);
  for (std::size_t point = 0; point < count; ++point) {
    const std::size_t step = point * (length - 1) / std::max<std::size_t>(count - 1, 1);
    curve.points.push_back(
        Json::array({id, step, rounded(judged.progress[step]), rounded(judged.unlike[step]),
                     rounded(judged.idle[step]), doubtful ? 1 : 0,
                     point == 0 ? curve.summary.back() : Json()}));
  }
}

Page ProgressPage::finish(const std::string& source) && {
  std::ranges::stable_sort(curves_, {}, &Curve::quality);
  Chart table{"table", "Doubtful episodes", {"episode", "success", "quality", "steps", "why"}};
  Chart curves{"curves",
               "Progress of every episode",
               {"episode", "step", "progress", "unlike", "idle", "doubtful", "why"}};
  for (Curve& curve : curves_) {
    if (curve.doubtful) table.rows.push_back(curve.summary);
    std::ranges::move(curve.points, std::back_inserter(curves.rows));
  }
  Page page{
      "Progress in " + source,
      fmt::format("{}, of which {} doubtful.", counted(curves_.size(), "episode"),
                  table.rows.size() == 1 ? "1 is" : fmt::format("{} are", table.rows.size()))};
  page.sections.push_back({"Episodes", {std::move(curves), std::move(table)}});
  return page;
}

}  // namespace crtr

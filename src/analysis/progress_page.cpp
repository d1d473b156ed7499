#include "analysis/progress_page.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "progress/tables.h"
#include "text/strings.h"
#include "text/user_names.h"
#include "video/embedding.h"
#include "video/helper.h"

namespace crtr {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostEpisodes = 20'000;
constexpr std::size_t kPointsInAll = 200'000;

double rounded(float value) { return std::round(value * 1e3) / 1e3; }

}  // namespace

ProgressPage::ProgressPage(const Dataset& data)
    : data_(data), most_points_(std::min<std::size_t>(kPointsInAll / data.count(), 150)) {
  if (data.count() > kMostEpisodes)
    fail("{} episodes are over a report's limit of {}; --episodes writes a table of any size",
         data.count(), kMostEpisodes);
}

void ProgressPage::add(std::size_t episode, const EpisodeProgress& judged) {
  // The page tells curves apart by their ids, which may be alike once they are cut.
  std::string id = shown_name(data_.id(episode));
  if (const std::size_t uses = ++uses_[id]; uses > 1) id += fmt::format(" ({})", uses);
  const std::size_t length = judged.progress.size();
  const bool doubtful = progress::is_doubtful(judged);
  Curve& curve =
      curves_.emplace_back(judged.quality, doubtful,
                           Json::array({id, rounded(judged.success), rounded(judged.quality),
                                        length, progress::doubts_of(judged)}));
  curve.episode = episode;
  curve.telling_step =
      judged.moment.value_or(std::ranges::max_element(judged.unlike) - judged.unlike.begin());
  const std::size_t count = std::min(most_points_, length);
  for (std::size_t point = 0; point < count; ++point) {
    const std::size_t step = point * (length - 1) / std::max<std::size_t>(count - 1, 1);
    curve.points.push_back(
        Json::array({id, step, rounded(judged.progress[step]), rounded(judged.unlike[step]),
                     rounded(judged.idle[step]), doubtful ? 1 : 0,
                     point == 0 ? curve.summary.back() : Json()}));
  }
}

Json ProgressPage::frames() const {
  constexpr std::size_t kMostFrames = 900;
  Json by_id = Json::object();
  const Provenance* known = data_.provenance();
  if (known == nullptr || !known->stills) return by_id;
  std::vector<Provenance::Still> stills;
  std::vector<std::pair<std::string, Json>> frames;
  for (const Curve& curve : curves_) {
    if (stills.size() >= kMostFrames) break;
    for (const auto& [moment, step] :
         {std::pair("start", std::size_t{0}),
          {curve.doubtful ? "doubtful" : "least usual", curve.telling_step},
          {"end", data_.length(curve.episode) - 1}}) {
      std::size_t camera = 0;
      for (const Provenance::Still& still : known->stills(data_.number(curve.episode), step)) {
        stills.push_back(still);
        frames.emplace_back(curve.summary[0],
                            Json{{"moment", moment},
                                 {"step", step},
                                 {"camera", known->reading.sight.cameras[camera++]}});
      }
    }
  }
  const std::vector<std::string> pictures = video::pictures_of(stills);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    frames[i].second["jpeg"] = pictures[i];
    by_id[frames[i].first].push_back(std::move(frames[i].second));
  }
  return by_id;
}

Page ProgressPage::finish(const std::string& source) && {
  std::ranges::stable_sort(curves_, {}, &Curve::quality);
  Chart table{"table", "Doubtful episodes", {"episode", "success", "quality", "steps", "why"}};
  Chart curves{"curves",
               "Progress of every episode",
               {"episode", "step", "progress", "unlike", "idle", "doubtful", "why"}};
  curves.frames = frames();
  for (Curve& curve : curves_) {
    if (curve.doubtful) table.rows.push_back(curve.summary);
    std::ranges::move(curve.points, std::back_inserter(curves.rows));
  }
  Page page{
      "Progress in " + source,
      fmt::format("{}, of which {} doubtful.", counted(curves_.size(), "episode"),
                  table.rows.size() == 1 ? "1 is" : fmt::format("{} are", table.rows.size()))};
  if (const Provenance* known = data_.provenance();
      known != nullptr && !known->decision.lost.empty())
    page.note += fmt::format(" Left out, as their videos cannot be read: {}.",
                             video::lost_episodes(known->decision));
  page.sections.push_back({"Episodes", {std::move(curves), std::move(table)}});
  return page;
}

}  // namespace crtr

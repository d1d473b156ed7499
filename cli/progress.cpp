#include "crtr/progress.h"

#include <map>

#include "analysis/progress_page.h"
#include "console.h"
#include "core/fail.h"
#include "data_inputs.h"
#include "io/atomic_file.h"
#include "migrate/models.h"
#include "progress/tables.h"
#include "progress/tasks.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::cli {
namespace {

nlohmann::ordered_json json_of(const std::string& id, const EpisodeProgress& judged) {
  auto spans = nlohmann::ordered_json::array();
  for (const auto& [first, last] : judged.idle_spans) spans.push_back({first, last});
  return {{"episode", id},
          {"success", judged.success},
          {"quality", judged.quality},
          {"steps", judged.progress.size()},
          {"last_progress", judged.progress.back()},
          {"idle_spans", spans},
          {"doubts", judged.doubts},
          {"moment", judged.moment ? nlohmann::ordered_json(*judged.moment) : nullptr},
          {"feature", judged.feature}};
}

constexpr std::size_t kLongestId = 48;

std::size_t letters_in(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

/// Refuses an episode of an unknown task before anything is written.
ProgressMeter meter_for(const Model& model, const Dataset& data, const std::string& task) {
  if (!task.empty()) return {model, task};
  const progress::References references(model);
  for (std::size_t episode = 0; episode < data.count(); ++episode) references.of(data, episode);
  return ProgressMeter(model);
}

/// Counts the episodes, and keeps the worst.
class Summary {
 public:
  explicit Summary(std::size_t most) : most_(most) {}

  void add(const std::string& id, const EpisodeProgress& judged) {
    ++episodes_;
    failures_ += judged.success < 0.5 ? 1 : 0;
    doubtful_ += progress::is_doubtful(judged) ? 1 : 0;
    idle_ += judged.idle_spans.empty() ? 0 : 1;
    worst_.emplace(judged.quality,
                   Row{shown_name(id, kLongestId), judged.success, progress::doubts_of(judged)});
    if (worst_.size() > most_) worst_.erase(std::prev(worst_.end()));
  }

  void print() const {
    say(fmt::format("Of {}, {} seem to fail, {} more seem sloppy, and {} have idle spans.",
                    counted(episodes_, "episode"), failures_, doubtful_ - failures_, idle_));
    if (worst_.empty()) return;
    std::size_t width = std::string_view("episode").size();
    for (const auto& [quality, row] : worst_) width = std::max(width, letters_in(row.id));
    say(fmt::format("The worst:\n{:<{}}  success  quality  why", "episode", width));
    for (const auto& [quality, row] : worst_) {
      say(fmt::format("{:<{}}  {:>7.2f}  {:>7.2f}  {}", row.id, width, row.success, quality,
                      row.doubts.empty() ? "nothing stands out" : row.doubts));
    }
  }

 private:
  struct Row {
    std::string id;
    float success;
    std::string doubts;
  };

  std::size_t most_;
  std::size_t episodes_ = 0, failures_ = 0, doubtful_ = 0, idle_ = 0;
  std::multimap<float, Row> worst_;
};

}  // namespace

int run_progress(const ProgressOptions& options) {
  const Model model = open_model(options.model);
  const Dataset data = read_data(options.data, &model);
  ProgressMeter meter = within(options.model, [&] {
    return meter_for(migrate::with_reference(model, data), data, options.task);
  });
  progress::Tables tables(data, options.out, options.episodes, options.lerobot);
  std::optional<ProgressPage> page;
  if (!options.report.empty()) page.emplace(data);
  std::vector<std::string> worth_keeping;
  Summary summary(options.worst);
  {
    const ProgressBar bar;
    for (std::size_t episode = 0; episode < data.count(); ++episode) {
      const EpisodeProgress judged =
          within(title_of(options.data), [&] { return meter.measure(data, episode); });
      tables.add(episode, judged);
      if (page) page->add(episode, judged);
      if (!progress::is_doubtful(judged)) worth_keeping.push_back(data.id(episode));
      options.json ? say_json(json_of(data.id(episode), judged))
                   : summary.add(data.id(episode), judged);
      bar.show(episode + 1, data.count(), "episodes");
    }
  }
  tables.commit();
  if (!options.keep.empty())
    write_atomically(options.keep, progress::list_of_ids(worth_keeping) + '\n');
  if (page) write_page(std::move(*page).finish(source_of(options.data)), options.report);
  if (!options.json) summary.print();
  for (const std::string& file : {options.out, options.episodes, options.report, options.keep}) {
    if (!file.empty()) note("Wrote " + file);
  }
  return 0;
}

}  // namespace crtr::cli

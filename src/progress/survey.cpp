#include "progress/survey.h"

#include "core/fail.h"
#include "model/fingerprint.h"
#include "progress/tasks.h"

namespace crtr::progress {
namespace {

/// Each adds up to 2 MB to the model.
constexpr std::size_t kMostTasks = 1000;

}  // namespace

Survey::Survey(const Model& model, const Dataset& demonstrations)
    : fingerprints_(model.fingerprints),
      has_tasks_(has_tasks(demonstrations)),
      sketch_(model, demonstrations, by_task(demonstrations).size()) {
  const auto groups = by_task(demonstrations);
  if (groups.size() > kMostTasks)
    fail("{} tasks are over a model's limit of {}; train on fewer", groups.size(), kMostTasks);
  for (const auto& [prefix, episodes] : groups) {
    const TaskSurvey& task =
        tasks_.try_emplace(prefix, model, sketch_, demonstrations.select(episodes), groups.size())
            .first->second;
    const double share =
        static_cast<double>(episodes.size()) / static_cast<double>(demonstrations.count());
    spacing_ += share * task.spacing();
    usual_length_ += share * task.usual_length();
  }
}

std::map<std::string, std::vector<std::size_t>> Survey::by_task(const Dataset& data) const {
  std::map<std::string, std::vector<std::size_t>> groups;
  for (std::size_t episode = 0; episode < data.count(); ++episode)
    groups[has_tasks_ ? prefix_of(task_of(data, episode), fingerprints_.salt) : ""].push_back(
        episode);
  return groups;
}

Dataset Survey::without_failures(const Dataset& data) const {
  std::vector<std::size_t> kept;
  for (const auto& [prefix, episodes] : by_task(data)) {
    const auto task = tasks_.find(prefix);
    if (task == tasks_.end()) continue;
    const std::size_t before = kept.size();
    for (const std::size_t episode : episodes) {
      const std::optional<bool> is_good = label_of(data, episode, fingerprints_);
      if (is_good ? *is_good : task->second.seems_to_succeed(sketch_, data, episode))
        kept.push_back(episode);
    }
    if (kept.size() == before) kept.insert(kept.end(), episodes.begin(), episodes.end());
  }
  std::ranges::sort(kept);
  return data.select(kept);
}

Tensors Survey::reference_for(const Model& model) const {
  Estimator estimator(model);
  Tensors tensors;
  for (const auto& [prefix, task] : tasks_) task.reference_for(estimator).write(prefix, tensors);
  sketch_.write(tensors);
  return tensors;
}

}  // namespace crtr::progress

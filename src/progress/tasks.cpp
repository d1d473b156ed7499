#include "progress/tasks.h"

#include "core/fail.h"
#include "model/fingerprint.h"
#include "text/user_names.h"

namespace crtr::progress {

bool has_tasks(const Dataset& data) {
  std::map<std::string_view, std::size_t> counts;
  for (std::size_t episode = 0; episode < data.count(); ++episode) ++counts[task_of(data, episode)];
  const std::size_t alone =
      std::ranges::count_if(counts, [](const auto& entry) { return entry.second == 1; });
  return counts.size() > counts.count("") && 2 * alone <= data.count();
}

std::string prefix_of(std::string_view task, std::uint32_t salt) {
  return fmt::format("task.{:012x}.", fingerprint_of(task, salt));
}

References::References(const Model& model) : salt_(model.fingerprints.salt) {
  if (!takes_reference(model.architecture))
    fail("progress needs a contrastive model that was trained on real-valued trajectories");
  if (model.reference.empty()) {
    fail(
        "this model keeps nothing of its demonstrations, which progress needs; to add that, run "
        "its train command again with --resume");
  }
  const std::size_t prefix_size = prefix_of("", salt_).size();
  for (const auto& [name, tensor] : model.reference) {
    if (name == Sketch::kAxesTensor) continue;
    const std::string prefix = name.starts_with("task.") ? name.substr(0, prefix_size) : "";
    if (!by_prefix_.contains(prefix)) by_prefix_.emplace(prefix, Reference::read(model, prefix));
  }
  if (by_prefix_.empty()) fail("the model's reference is damaged: it has no task");
}

const Reference* References::find(std::string_view task) const {
  const auto& [first_prefix, first] = *by_prefix_.begin();
  if (first_prefix.empty() || (task.empty() && by_prefix_.size() == 1)) return &first;
  const auto found = by_prefix_.find(prefix_of(task, salt_));
  return found == by_prefix_.end() ? nullptr : &found->second;
}

const Reference& References::of(const Dataset& data, std::size_t episode) const {
  const std::string_view task = task_of(data, episode);
  if (const Reference* found = find(task)) return *found;
  if (task.empty()) {
    fail("the model knows {} tasks, and nothing says which episode {} is of; name it with --task",
         by_prefix_.size(), shown_name(data.id(episode)));
  }
  fail(
      "episode {} is of the task \"{}\", which the model never saw; train on that task too, or if "
      "it is {} in other words, give that task's name with --task",
      shown_name(data.id(episode)), shown_name(task),
      by_prefix_.size() == 1 ? "the model's own" : "one of the model's");
}

void References::keep_only(const std::string& task) {
  const Reference* found = find(by_prefix_.size() == 1 ? "" : task);
  if (found == nullptr && task.empty())
    fail("the model knows {} tasks; say which this is, as in task=\"...\"", by_prefix_.size());
  if (found == nullptr) {
    fail("none of the model's {} tasks is \"{}\"; write it as the files of its training did",
         by_prefix_.size(), shown_name(task));
  }
  by_prefix_ = {{"", *found}};
}

}  // namespace crtr::progress

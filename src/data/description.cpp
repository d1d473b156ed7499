#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "data/names.h"
#include "data/open.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr {
namespace {

using data::listed;

std::vector<std::size_t> sorted_lengths(const Dataset& data) {
  std::vector<std::size_t> lengths(data.count());
  for (std::size_t episode = 0; episode < data.count(); ++episode)
    lengths[episode] = data.length(episode);
  std::ranges::sort(lengths);
  return lengths;
}

std::size_t labelled(const Provenance& known, bool success) {
  return std::ranges::count(known.episodes, std::optional(success), &Provenance::Episode::success);
}

std::size_t held_out(const Provenance& known) {
  return std::ranges::count(known.episodes, std::optional(true), &Provenance::Episode::held_out);
}

/// How many episodes each has.
std::map<std::string, std::size_t> tasks_of(const Provenance& known) {
  std::map<std::string, std::size_t> tasks;
  for (const Provenance::Episode& episode : known.episodes) {
    if (!episode.task.empty()) ++tasks[episode.task];
  }
  return tasks;
}

std::string by_reason(const std::vector<Decision::Remark>& remarks) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const auto& [name, reason] : remarks) {
    auto group = std::ranges::find(groups, reason, [](const auto& each) { return each.first; });
    if (group == groups.end()) group = groups.insert(group, {reason, {}});
    group->second.push_back(name);
  }
  std::vector<std::string> texts;
  texts.reserve(groups.size());
  for (const auto& [reason, names] : groups)
    texts.push_back(fmt::format("{} ({})", listed(names), shown_name(reason)));
  return fmt::to_string(fmt::join(texts, "; "));
}

}  // namespace

nlohmann::ordered_json describe(const Dataset& data) {
  const Provenance& known = *data.provenance();
  const std::vector<std::size_t> lengths = sorted_lengths(data);
  const auto by_name = [](const std::vector<Decision::Remark>& remarks) {
    auto reasons = nlohmann::ordered_json::object();
    for (const auto& [name, reason] : remarks) reasons[name] = reason;
    return reasons;
  };
  return {{"episodes", data.count()},
          {"steps", std::reduce(lengths.begin(), lengths.end())},
          {"values", data.layout().size()},
          {"shortest", lengths.front()},
          {"median", lengths[lengths.size() / 2]},
          {"longest", lengths.back()},
          {"files", known.files.size()},
          {"formats", known.decision.formats},
          {"episodes_by", known.decision.episodes},
          {"order", known.decision.order},
          {"features", known.reading.arrays},
          {"left_out", by_name(known.decision.left_out)},
          {"lost", by_name(known.decision.lost)},
          {"origin", known.reading.origin},
          {"successes", labelled(known, true)},
          {"failures", labelled(known, false)},
          {"tasks", tasks_of(known)},
          {"held_out", held_out(known)},
          {"rate", known.reading.rate > 0 ? nlohmann::ordered_json(known.reading.rate) : nullptr},
          {"warnings", known.decision.warnings}};
}

std::vector<std::string> describe_in_words(const Dataset& data, std::string_view title) {
  const Provenance& known = *data.provenance();
  const Decision& decision = known.decision;
  const std::vector<std::size_t> lengths = sorted_lengths(data);
  std::vector lines{fmt::format("{}: {} of {} a step; length: shortest {}, median {}, longest {}",
                                shown_name(title), counted(data.count(), "episode"),
                                counted(data.layout().size(), "value"), lengths.front(),
                                lengths[lengths.size() / 2], lengths.back())};
  const auto add = [&](std::string_view label, const std::string& text) {
    lines.push_back(fmt::format("  {}: {}", label, text));
  };
  add("format",
      fmt::format("{}, {}", listed(decision.formats), counted(known.files.size(), "file")));
  add("episodes", listed(decision.episodes));
  add("order", listed(decision.order));
  if (known.reading.rate > 0) add("rate", fmt::format("{:.4g} steps a second", known.reading.rate));
  add("features", listed(decision.features));
  if (!decision.left_out.empty()) add("not features", by_reason(decision.left_out));
  if (const std::size_t centred =
          known.reading.origin.size() - std::ranges::count(known.reading.origin, 0);
      centred > 0)
    add("centred", counted(centred, "value") + ", too far from 0 for 32 bits");
  if (labelled(known, true) + labelled(known, false) > 0)
    add("labels", fmt::format("{} succeeded and {} failed, which only eval looks at",
                              labelled(known, true), labelled(known, false)));
  std::vector<std::string> tasks;
  for (const auto& [task, count] : tasks_of(known))
    tasks.push_back(fmt::format("{} ({})", task, count));
  if (!tasks.empty()) add("tasks", listed(tasks));
  if (held_out(known) > 0)
    add("split", counted(held_out(known), "episode") + " held out, as the files say");
  for (const std::string& warning : decision.warnings)
    lines.push_back("warning: " + shown_name(warning, kLongestMessage));
  return lines;
}

}  // namespace crtr

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "data/open.h"
#include "text/strings.h"

namespace crtr {
namespace {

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

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t kMost = 40;
  const std::string first =
      fmt::to_string(fmt::join(names.first(std::min(kMost, names.size())), ", "));
  return names.size() > kMost ? fmt::format("{} and {} more", first, names.size() - kMost) : first;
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
    texts.push_back(fmt::format("{} ({})", listed(names), reason));
  return fmt::to_string(fmt::join(texts, "; "));
}

}  // namespace

nlohmann::ordered_json describe(const Dataset& data) {
  const Provenance& known = *data.provenance();
  const std::vector<std::size_t> lengths = sorted_lengths(data);
  std::size_t steps = 0;
  for (const std::size_t length : lengths) steps += length;
  auto left_out = nlohmann::ordered_json::object();
  for (const auto& [name, reason] : known.decision.left_out) left_out[name] = reason;
  return {{"episodes", data.count()},
          {"steps", steps},
          {"values", data.layout().size()},
          {"shortest", lengths.front()},
          {"median", lengths[lengths.size() / 2]},
          {"longest", lengths.back()},
          {"files", known.files.size()},
          {"formats", known.decision.formats},
          {"episodes_by", known.decision.episodes},
          {"order", known.decision.order},
          {"features", known.reading.arrays},
          {"left_out", left_out},
          {"origin", known.reading.origin},
          {"successes", labelled(known, true)},
          {"failures", labelled(known, false)},
          {"warnings", known.decision.warnings}};
}

std::vector<std::string> describe_in_words(const Dataset& data, std::string_view title) {
  const Provenance& known = *data.provenance();
  const Decision& decision = known.decision;
  const std::vector<std::size_t> lengths = sorted_lengths(data);
  std::vector lines{fmt::format("{}: {} of {} a step; length: shortest {}, median {}, longest {}",
                                title, counted(data.count(), "episode"),
                                counted(data.layout().size(), "value"), lengths.front(),
                                lengths[lengths.size() / 2], lengths.back())};
  const auto add = [&](std::string_view label, const std::string& text) {
    lines.push_back(fmt::format("  {}: {}", label, text));
  };
  add("format",
      fmt::format("{}, {}", listed(decision.formats), counted(known.files.size(), "file")));
  add("episodes", listed(decision.episodes));
  add("order", listed(decision.order));
  add("features", listed(decision.features));
  if (!decision.left_out.empty()) add("not features", by_reason(decision.left_out));
  if (const std::size_t centred =
          known.reading.origin.size() - std::ranges::count(known.reading.origin, 0);
      centred > 0)
    add("centred", counted(centred, "value") + ", too far from 0 for 32 bits");
  if (labelled(known, true) + labelled(known, false) > 0)
    add("labels", fmt::format("{} succeeded and {} failed, which only eval looks at",
                              labelled(known, true), labelled(known, false)));
  for (const std::string& warning : decision.warnings) lines.push_back("warning: " + warning);
  return lines;
}

}  // namespace crtr

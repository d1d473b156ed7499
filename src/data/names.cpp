#include "data/names.h"

#include <algorithm>

#include "crtr/choice.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

using Words = std::vector<std::string>;

constexpr auto kEpisodes = name_list("episode", "ep", "eps", "trajectory", "traj", "demo",
                                     "demonstration", "rollout", "trial");
constexpr auto kGroupings =
    name_list("subject", "participant", "user", "operator", "session", "run", "recording", "seed",
              "scene", "env", "environment", "worker", "agent", "robot", "vehicle", "track");
constexpr auto kCounters = name_list("step", "timestep", "frame", "episodestep", "epstep");
constexpr auto kClocks =
    name_list("time", "timestamp", "timestamps", "seconds", "times", "timems", "datetime", "date");
constexpr auto kIndices = name_list("", "index", "idx", "id", "row", "unnamed0", "indexlevel0",
                                    "taskindex", "subtaskindex", "chunkindex", "fileindex");
constexpr auto kEndFlags =
    name_list("terminal", "terminals", "terminated", "termination", "terminations", "timeout",
              "timeouts", "truncated", "truncation", "truncations", "terminateds", "truncateds",
              "timelimittruncated", "done", "dones", "ends", "last", "end");
constexpr auto kStartFlags = name_list("first", "firsts", "start", "starts", "new");
constexpr auto kSuccesses = name_list("success", "successes", "successful", "succeeded");
constexpr auto kLabels =
    name_list("return", "returns", "rew", "rews", "discount", "label", "labels", "task", "fail",
              "failed", "failure", "progress", "outcome");
constexpr auto kFillers = name_list("next", "is", "was", "episode", "ep", "info", "infos", "total",
                                    "cumulative", "flag", "flags", "of", "final");

bool is_among(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// "simTime (s)" is "sim" and "time". A unit is dropped, but an index such as [0] is a word.
Words words_of(std::string_view name) {
  const std::size_t bracket = name.find_first_of("([");
  if (bracket != std::string_view::npos && bracket + 1 < name.size() &&
      !is_digit(name[bracket + 1]))
    name = name.substr(0, bracket);
  Words words(1);
  char before = ' ';
  for (const char c : name) {
    const bool belongs = !is_ascii(c) || is_letter(c) || is_digit(c);
    const bool new_word =
        (c >= 'A' && c <= 'Z' && before >= 'a' && before <= 'z') || is_digit(c) != is_digit(before);
    if (!belongs || new_word) words.emplace_back();
    if (belongs) words.back() += lowercase({&c, 1});
    before = c;
  }
  std::erase(words, "");
  return words;
}

std::string joined(const Words& words) {
  std::string whole;
  for (const std::string& word : words) whole += word;
  return whole;
}

/// Matches "episodeid" and "episodeindex" to "episode".
bool is_called(std::string_view whole, std::span<const std::string_view> names) {
  constexpr auto kEndings =
      name_list("", "id", "ids", "idx", "index", "number", "num", "no", "name");
  return std::ranges::any_of(names, [&](std::string_view name) {
    return whole.starts_with(name) && is_among(whole.substr(name.size()), kEndings);
  });
}

bool has_any(const Words& words, std::span<const std::string_view> wanted) {
  return std::ranges::any_of(words,
                             [&](const std::string& word) { return is_among(word, wanted); });
}

Meaning meaning_as_label(Words words) {
  const bool of_episode = is_among(words[0], kEpisodes);
  const std::size_t all = words.size();
  std::erase_if(words, [](const std::string& word) { return is_among(word, kFillers); });
  const std::string core = joined(words);
  // Alone, these are as likely to be places.
  const bool too_bare =
      all == 1 && is_among(core, name_list("start", "end", "last", "first", "new"));
  if (is_among(core, kEndFlags) && !too_bare) return Meaning::end_flag;
  if (is_among(core, kStartFlags) && !too_bare) return Meaning::start_flag;
  if (is_among(core, kSuccesses)) return Meaning::success;
  const bool label = is_among(core, kLabels) || has_any(words, kSuccesses) ||
                     has_any(words, name_list("reward", "rewards")) ||
                     (of_episode && is_among(core, name_list("length", "len")));
  return label ? Meaning::label : Meaning::nothing;
}

}  // namespace

Meaning meaning_of(std::string_view name) {
  const Words words =
      words_of(name.starts_with("data/") || name.starts_with("meta/") ? name.substr(5) : name);
  const std::string whole = joined(words);
  if (is_among(whole, kIndices)) return Meaning::index;
  if (is_called(whole, kEpisodes)) return Meaning::episode;
  if (is_called(whole, kGroupings)) return Meaning::grouping;
  if (is_called(whole, kCounters)) return Meaning::counter;
  if (is_called(whole, kClocks)) return Meaning::clock;
  if (whole == "t") return Meaning::perhaps_time;
  if (const Meaning label = meaning_as_label(words); label != Meaning::nothing) return label;
  if (is_among(words[0], name_list("action", "actions", "acts", "act"))) return Meaning::action;
  if (words[0] == "next" && words.size() > 1 && is_among(words[1], observation_names()))
    return Meaning::future;
  return is_among(words.back(), name_list("id", "idx")) ? Meaning::perhaps_id : Meaning::nothing;
}

std::span<const std::string_view> observation_names() {
  static constexpr auto kNames = name_list("observations", "obs", "observation", "trajectories",
                                           "states", "state", "env_states");
  return kNames;
}

bool is_under(std::string_view name, std::string_view group) {
  return name.starts_with(group) &&
         (name.size() == group.size() || is_one_of(name[group.size()], "/."));
}

bool names_an_observation(std::string_view name) {
  const Words words = words_of(name);
  return !words.empty() && is_among(words[0], observation_names());
}

bool mentions_time(std::string_view name) {
  constexpr auto kWords = name_list("time", "timestamp", "stamp", "clock", "elapsed", "sec", "secs",
                                    "seconds", "millis", "ms", "tick", "ticks", "seq", "timestep");
  return has_any(words_of(name), kWords);
}

bool names_an_episode(std::string_view name) {
  const Words words = words_of(name);
  return !words.empty() && is_digit(words.back()[0]) &&
         (words.size() == 1 || (words.size() == 2 && is_among(words[0], kEpisodes)));
}

bool names_episode_lengths(std::string_view name) {
  constexpr auto kOf = name_list("seq", "sequence", "path", "valid", "obs", "train", "test", "val");
  const Words words = words_of(name);
  if (words.empty() || words.back() == "lens") return !words.empty();
  return is_among(words.back(), name_list("length", "lengths", "len")) &&
         (words.size() == 1 || has_any(words, kEpisodes) || is_among(words[0], kOf));
}

bool comes_before(std::string_view first, std::string_view second) {
  const auto take_number = [](std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    const std::string_view value =
        digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
    return std::pair(value.size(), value);
  };
  const bool plainly = first < second;
  while (!first.empty() && !second.empty()) {
    if (is_digit(first[0]) && is_digit(second[0])) {
      if (const auto order = take_number(first) <=> take_number(second); order != 0)
        return order < 0;
    } else if (first[0] != second[0]) {
      return first[0] < second[0];
    } else {
      first.remove_prefix(1);
      second.remove_prefix(1);
    }
  }
  return first.empty() == second.empty() ? plainly : first.empty();
}

}  // namespace crtr::data

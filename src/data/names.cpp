#include "data/names.h"

#include <algorithm>

#include "core/fail.h"
#include "crtr/choice.h"
#include "text/strings.h"
#include "text/user_names.h"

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
              "failed", "failure", "failures", "progress", "outcome", "solved", "complete",
              "completed", "goalreached", "reachedgoal", "goalachieved", "taskdone", "taskcomplete",
              "taskcompleted", "taskfailed", "taskfailure", "split");
constexpr auto kMilliseconds =
    name_list("ms", "msec", "msecs", "millis", "millisecond", "milliseconds");
constexpr auto kMicroseconds =
    name_list("us", "usec", "usecs", "micros", "microsecond", "microseconds");
constexpr auto kNanoseconds =
    name_list("ns", "nsec", "nsecs", "nanos", "nanosec", "nanosecs", "nanosecond", "nanoseconds");
constexpr auto kSeconds = name_list("sec", "secs", "second", "seconds");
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

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

Meaning meaning_in_group(std::string_view name) {
  Words words = words_of(name.substr(name.find_last_of("/.") + 1));
  if (words.size() > 1 && is_among(words[0], observation_names())) words.erase(words.begin());
  return words.empty() ? Meaning::nothing : meaning_as_label(std::move(words));
}

bool is_label(Meaning meaning) { return meaning >= Meaning::end_flag && meaning <= Meaning::label; }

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

bool names_part_of_a_time(std::string_view name) {
  const Words words = words_of(name);
  if (words.empty()) return false;
  if (has_any(words, name_list("stamp", "stamps", "timestamp", "timestamps"))) return true;
  const std::string& last = words.back();
  const bool is_unit = is_among(last, kMilliseconds) || is_among(last, kMicroseconds) ||
                       is_among(last, kNanoseconds) || is_among(last, kSeconds) ||
                       is_among(last, name_list("subsec", "subseconds", "minute", "minutes", "hour",
                                                "hours", "day", "month", "year"));
  constexpr auto kOfTime =
      name_list("time", "t", "tv", "ts", "clock", "header", "field", "ros", "utc", "unix", "epoch",
                "wall", "sim", "sys", "system", "gps", "date");
  const auto is_of_time = [&](const std::string& word) {
    return is_among(word, kOfTime) || is_among(word, observation_names());
  };
  // Alone, "us" may be an ultrasonic range, and "second" one of two.
  if (words.size() == 1) return is_unit && last != "us" && last != "second";
  return is_unit && std::all_of(words.begin(), words.end() - 1, is_of_time);
}

bool counts_down(std::string_view name) {
  return has_any(words_of(name), name_list("left", "remaining", "remain", "to", "until", "till",
                                           "countdown", "timer", "budget", "limit"));
}

bool names_a_clock(std::string_view name) {
  const Words words = words_of(name);
  const bool says_so = has_any(words, name_list("time", "clock", "elapsed", "timestep")) ||
                       names_part_of_a_time(name) || (words.size() == 1 && mentions_time(name));
  return meaning_of(name) == Meaning::clock ||
         (says_so && !counts_down(name) && !is_label(meaning_of(name)));
}

double seconds_in_unit(std::string_view name) {
  std::string plain(name);
  std::ranges::replace_if(plain, [](char c) { return is_one_of(c, "(["); }, ' ');
  const Words words = words_of(plain);
  if (has_any(words, kMilliseconds)) return 1e-3;
  if (has_any(words, kMicroseconds)) return 1e-6;
  if (has_any(words, kNanoseconds)) return 1e-9;
  return has_any(words, kSeconds) || has_any(words, name_list("s")) ? 1 : 0;
}

bool names_a_part(std::string_view name) {
  constexpr auto kParts =
      name_list("joint", "sensor", "topic", "link", "marker", "keypoint", "landmark", "bodypart",
                "channel", "motor", "arm", "signal", "variable");
  const Words words = words_of(name);
  // ROS writes a message's joints as name0, name1 and so on.
  const bool is_of_ros =
      words.size() > 1 && words[words.size() - 2] == "name" && words.back() == "0";
  return is_of_ros || is_called(joined(words), kParts);
}

bool mentions_camera(std::string_view name) {
  return has_any(words_of(name), name_list("camera", "cameras", "cam", "intrinsic", "intrinsics",
                                           "extrinsic", "extrinsics", "calibration"));
}

bool names_a_task(std::string_view name) {
  return is_called(joined(words_of(last_name(name))), name_list("task"));
}

bool names_a_rate(std::string_view name) {
  constexpr auto kNames = name_list("fps", "hz", "framerate", "ratehz", "samplerate",
                                    "samplingrate", "controlfreq", "controlfrequency", "controlhz");
  return is_among(joined(words_of(last_name(name))), kNames);
}

bool names_value_names(std::string_view name) {
  const Words words = words_of(last_name(name));
  return !words.empty() && is_among(words.back(), name_list("names", "columns"));
}

std::optional<bool> is_held_out_split(std::string_view name) {
  const std::string word = lowercase(name);
  if (word == "train" || word == "training") return false;
  return is_among(word, name_list("valid", "val", "validation", "test", "testing", "eval",
                                  "holdout", "held_out"))
             ? std::optional(true)
             : std::nullopt;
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

std::string pattern_of(std::string_view name) {
  std::string pattern;
  for (const char c : name) {
    if (!is_digit(c) || !pattern.ends_with('#')) pattern += is_digit(c) ? '#' : c;
  }
  return pattern;
}

std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t kMost = 40;
  std::string text;
  for (std::size_t i = 0; i < std::min(kMost, names.size()); ++i)
    text += (i == 0 ? "" : ", ") + shown_name(names[i]);
  return names.size() > kMost ? fmt::format("{} and {} more", text, names.size() - kMost) : text;
}

void refuse_unknown(std::string_view what, std::string_view name,
                    const std::vector<std::string>& known) {
  const auto nearest =
      nearest_name(name, std::vector<std::string_view>(known.begin(), known.end()));
  fail("unknown {} '{}'{}; choose from {}", what, shown_name(name),
       nearest ? fmt::format(" (did you mean '{}'?)", shown_name(known[*nearest])) : "",
       listed(known));
}

void refuse_direction(std::string_view column) {
  fail(
      "{0} counts down; say --time-column {0} if the newest rows come first, and --time-column "
      "none if not",
      column.empty() ? "index" : shown_name(column));
}

}  // namespace crtr::data

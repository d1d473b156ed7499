#include "data/formats/lerobot.h"

#include "core/limits.h"
#include "core/watch.h"
#include "crtr/text.h"
#include "data/formats/arrow.h"
#include "data/names.h"
#include "io/json_size.h"
#include "text/input_file.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::data {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

void for_each_line(const fs::path& file, const std::function<void(const Json&)>& visit) {
  if (!fs::exists(file)) return;
  for (Lines lines(file); const auto line = lines.take();) {
    check_stop();
    check_json_size(*line);
    visit(Json::parse(*line, nullptr, false));
  }
}

std::vector<fs::path> parquet_files(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::path& entry : fs::recursive_directory_iterator(folder)) {
    check_stop();
    if (entry.extension() == ".parquet" && !entry.filename().string().starts_with('.'))
      files.push_back(entry);
  }
  return files;
}

std::map<std::string, std::string> read_tasks(const fs::path& meta) {
  std::map<std::string, std::string> tasks;
  for_each_line(meta / "tasks.jsonl", [&](const Json& line) {
    if (field(line, "task").is_string()) tasks[field(line, "task_index").dump()] = line["task"];
  });
  if (!fs::exists(meta / "tasks.parquet")) return tasks;
  const Part table{.members = within("meta/tasks.parquet", [&] {
                     return arrow_files().parquet_columns(meta / "tasks.parquet");
                   })};
  // pandas keeps the words as its index, under any name.
  const auto words = std::ranges::find(table.members, "text", &Member::remark);
  const Member* index = table.find("task_index");
  if (words == table.members.end() || !words->texts || index == nullptr || !index->texts)
    return tasks;
  const ReadText next_index = index->texts();
  const ReadText next_words = words->texts();
  for (std::size_t row = 0; row < index->shape[0]; ++row) {
    check_stop_at(row);
    const std::string number = next_index();
    tasks[number] = next_words();
  }
  return tasks;
}

/// A list, one in a list or under a heading, or each name with its place.
std::vector<std::string> names_in(const Json& names) {
  std::vector<std::string> flat;
  if (names.is_object() && std::ranges::all_of(names, &Json::is_number_unsigned)) {
    flat.resize(names.size());
    for (const auto& [name, place] : names.items()) {
      if (place.get<std::size_t>() < flat.size()) flat[place] = name;
    }
  } else if (names.is_structured() && names.size() == 1 && names.front().is_array()) {
    return names_in(names.front());
  } else if (names.is_array() && std::ranges::all_of(names, &Json::is_string)) {
    names.get_to(flat);
  }
  return flat;
}

std::vector<double> numbers_in(std::string name) {
  std::ranges::replace_if(name, std::not_fn(is_digit), ' ');
  std::vector<double> numbers;
  for (const std::string_view digits : split(name, " "))
    numbers.push_back(parse_number<double>(digits).value_or(0));
  return numbers;
}

/// `data_path` has a field in braces for each number.
std::string pattern_of_template(std::string text) {
  for (std::size_t open = text.find('{'); open != std::string::npos; open = text.find('{', open))
    text.replace(open, std::min(text.find('}', open), text.size()) - open + 1, "0");
  return pattern_of(text);
}

}  // namespace

Json field(const Json& object, const std::string& name) {
  return object.is_object() ? object.value(name, Json()) : Json();
}

bool is_lerobot(const fs::path& folder) {
  return fs::exists(folder / "meta/info.json") && fs::is_directory(folder / "data");
}

LeRobotSet::LeRobotSet(fs::path folder, const Choices& choices)
    : folder_(std::move(folder)), choices_(choices) {
  const std::string text = read_bytes(folder_ / "meta/info.json", limits::kPuzzleFile);
  check_json_size(text);
  about_ = Json::parse(text, nullptr, false);
  if (!about_.is_object()) fail("meta/info.json is not valid JSON");
  tasks_ = read_tasks(folder_ / "meta");
}

void LeRobotSet::describe(Part& blank, const Sink& sink) const {
  const Json version = field(about_, "codebase_version");
  blank.format = "LeRobot" + (version.is_string() ? ' ' + version.get<std::string>() : "");
  const Json features = field(about_, "features");
  for (const auto& feature : features.items()) {
    if (field(feature.value(), "dtype") == "video") sink.leave_out(feature.key(), "video");
  }
  if (field(about_, "fps").is_number()) blank.attributes["fps"] = {about_["fps"].dump()};
  std::vector<std::pair<std::vector<double>, bool>> ranges;
  const Json splits = field(about_, "splits");
  for (const auto& split : splits.items()) {
    const std::optional<bool> held_out = is_held_out_split(split.key());
    if (held_out && split.value().is_string())
      ranges.emplace_back(numbers_in(split.value()), *held_out);
  }
  // Every set says that all of it is for training, which is no split.
  if (std::ranges::none_of(ranges, [](const auto& range) { return range.second; })) return;
  blank.held_out = [ranges](const std::string& id) {
    const double number = parse_number<double>(id).value_or(-1);
    std::optional<bool> found;
    for (const auto& [ends, held_out] : ranges) {
      if (ends.size() == 2 && number >= ends[0] && number < ends[1])
        found = held_out || found.value_or(false);
    }
    return found;
  };
}

void LeRobotSet::name_columns(Part& table) const {
  const auto features = about_.find("features");
  for (Member& column : table.members) {
    if (features != about_.end() && column.shape.size() == 2) {
      std::vector<std::string> names = names_in(field(field(*features, column.name), "names"));
      if (names.size() == column.shape[1]) column.value_names = std::move(names);
    }
    if (column.name != "task_index" || !column.texts) continue;
    column.texts = [this, open = column.texts] {
      return [this, next = open()] {
        const std::string index = next();
        const auto task = tasks_.find(index);
        return task == tasks_.end() ? index : task->second;
      };
    };
  }
}

void LeRobotSet::for_each_list_of_episodes(const std::function<void(const Part&)>& visit) const {
  for (const fs::path& file : parquet_files(folder_ / "meta/episodes"))
    visit({.members = within(file.string(), [&] { return arrow_files().parquet_columns(file); })});
}

std::set<std::vector<double>> LeRobotSet::listed_files() const {
  std::set<std::vector<double>> files;
  double frames = 0;
  bool are_whole = true;
  for_each_list_of_episodes([&](const Part& table) {
    std::vector<std::vector<double>> columns;
    for (const char* name : {"length", "data/chunk_index", "data/file_index"}) {
      const Member* column = table.find(name);
      are_whole =
          are_whole && column != nullptr && column->is_numeric() && column->shape.size() == 1;
      if (!are_whole) return;
      columns.push_back(column->load());
    }
    for (std::size_t row = 0; row < columns[0].size(); ++row) {
      frames += columns[0][row];
      files.insert({columns[1][row], columns[2][row]});
    }
  });
  if (!are_whole) return {};
  const Json chunk_size = field(about_, "chunks_size");
  if (files.empty() && chunk_size.is_number_unsigned() && chunk_size > 0) {
    for_each_line(folder_ / "meta/episodes.jsonl", [&](const Json& line) {
      if (!field(line, "episode_index").is_number() || !field(line, "length").is_number()) return;
      const auto number = line["episode_index"].get<double>();
      frames += line["length"].get<double>();
      files.insert({std::floor(number / chunk_size.get<double>()), number});
    });
  }
  if (field(about_, "total_frames") != frames) files.clear();
  return files;
}

std::set<fs::path> LeRobotSet::left_over_files(const Sink& sink) const {
  const Json path = field(about_, "data_path");
  if (choices_.is_literal || !path.is_string()) return {};
  const std::string pattern = pattern_of_template(path);
  const std::vector<fs::path> all = parquet_files(folder_ / "data");
  // The list is only as fresh as the count of frames, which the user may overrule.
  const auto listed =
      choices_.assumes(Assumption::whole) ? std::set<std::vector<double>>() : listed_files();
  std::set<fs::path> left_over;
  for (const fs::path& file : all) {
    const std::string name = file.lexically_relative(folder_);
    if (pattern_of(name) != pattern || (!listed.empty() && !listed.contains(numbers_in(name))))
      left_over.insert(file);
  }
  if (left_over.empty() || left_over.size() == all.size()) return {};
  sink.warn(fmt::format("{}: left out {} that the set does not list, such as {}",
                        shown_name(folder_.string()), counted(left_over.size(), "left-over file"),
                        shown_name(left_over.begin()->lexically_relative(folder_).string())));
  return left_over;
}

void LeRobotSet::check_frames(std::size_t rows) const {
  const Json listed = field(about_, "total_frames");
  if (!listed.is_number() || listed == rows || choices_.assumes(Assumption::whole)) return;
  fail(
      "it has {} frames, and its meta/info.json lists {}, so files {}; say --assume whole to read "
      "those that are there",
      rows, listed.dump(), listed > rows ? "are missing" : "may be left over");
}

}  // namespace crtr::data

#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "data/choices.h"
#include "data/part.h"

namespace crtr::data {

/// Null unless `object` is one, and has it.
nlohmann::json field(const nlohmann::json& object, const std::string& name);

bool is_lerobot(const std::filesystem::path& folder);

/// What the folder `meta` of a LeRobot data set says about the files in `data`.
class LeRobotSet {
 public:
  /// `choices` must outlive it.
  LeRobotSet(std::filesystem::path folder, const Choices& choices);

  /// What meta/info.json says.
  const nlohmann::json& about() const { return about_; }
  /// The tables of version 3, which have a row for each episode.
  void for_each_list_of_episodes(const std::function<void(const Part&)>& visit) const;

  /// Gives `blank` the format, the rate and the split, and names the videos.
  void describe(Part& blank, const Sink& sink) const;
  /// Gives the vectors their values' names, and `task_index` the tasks' own words.
  void name_columns(Part& table) const;
  /// Those that a conversion or an edit left behind, of which it warns.
  std::set<std::filesystem::path> left_over_files(const Sink& sink) const;
  /// Throws Error if the files had another number of `rows` than the set lists.
  void check_frames(std::size_t rows) const;

 private:
  /// The numbers in the name of each file that holds episodes. Empty unless they add up to the set.
  std::set<std::vector<double>> listed_files() const;

  std::filesystem::path folder_;
  const Choices& choices_;
  nlohmann::json about_;
  std::map<std::string, std::string> tasks_;
};

}  // namespace crtr::data

#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace crtr {

/// The numbers behind one figure. The page draws them, and a CSV file repeats them.
struct Chart {
  std::string kind;  ///< table, lines, scatter or curves; charts.js says what each needs.
  std::string title;
  std::vector<std::string> columns;
  std::vector<nlohmann::json> rows;  ///< Each an array of strings, numbers and nulls.
  bool log_x = false;
  /// Of curves: the frames of a video to show beside each, which the CSV file leaves out.
  nlohmann::json frames = nlohmann::json::object();
};

struct Picture {
  std::string title;
  std::string svg;  ///< One element, which the page takes as it is.
};

struct Section {
  std::string title;
  std::vector<Chart> charts;
  std::vector<nlohmann::json> replays;
  std::vector<Picture> pictures;
};

struct Page {
  std::string title;
  std::string note;
  std::vector<Section> sections;
};

/// Writes one self-contained HTML file, and each chart's CSV into the folder "NAME-csv" beside it;
/// a stream gets only the page. Throws Error, with nothing written, if one of the files would
/// replace a model or a run's file.
void write_page(const Page& page, const std::filesystem::path& path);
std::filesystem::path csv_folder_of(const std::filesystem::path& page);

std::string to_csv(const Chart& chart);

}  // namespace crtr

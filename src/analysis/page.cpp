#include "analysis/page.h"

#include <fmt/ranges.h>

#include <map>
#include <set>

#include "analysis/captions.h"
#include "core/embedded.h"
#include "io/atomic_file.h"
#include "io/overwrite_guard.h"
#include "text/csv.h"
#include "text/strings.h"

namespace crtr {
namespace {

using Json = nlohmann::json;

std::string csv_field(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  if (!value.is_string()) return value.dump();
  return quote_field(guard_formula(value.get_ref<const std::string&>()));
}

std::string file_name(std::string_view title, std::set<std::string>& taken) {
  constexpr std::size_t kLongestName = 100;
  std::string plain = lowercase(title.substr(0, kLongestName));
  std::ranges::replace_if(plain, [](char c) { return !is_letter(c) && !is_digit(c); }, ' ');
  const std::string stem = fmt::to_string(fmt::join(split(plain, " "), "-"));
  std::string name = stem;
  for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}-{}", stem, copy);
  return name + ".csv";
}

/// JSON in which no text can close the script element or open a comment.
std::string inert_json(const Json& data) {
  std::string text;
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    text += c == '<' ? std::string("\\u003c") : std::string(1, c);
  }
  return text;
}

void fill_in(std::string& html, std::string_view marker, std::string_view content) {
  html.replace(html.find(marker), marker.size(), content);
}

Json figure_of(const Chart& chart) {
  const Caption caption = caption_for(chart.title);
  return {
      {"kind", chart.kind},       {"title", chart.title},     {"explanation", caption.explanation},
      {"columns", chart.columns}, {"shares", caption.shares}, {"rows", chart.rows},
      {"logX", chart.log_x},      {"frames", chart.frames}};
}

std::string html_of(const Json& data) {
  const auto& files = embedded_files();
  std::string html(files.at("src/analysis/page/report.html"));
  fill_in(html, "/* scripts */",
          fmt::format("{}\n{}\n{}", files.at("src/analysis/page/charts.js"),
                      files.at("src/analysis/page/replay.js"),
                      files.at("src/analysis/page/report.js")));
  fill_in(html, "/* data */", inert_json(data));
  return html;
}

}  // namespace

std::string to_csv(const Chart& chart) {
  std::string csv;
  const auto add_line = [&](const Json& row) {
    for (std::size_t i = 0; i < row.size(); ++i)
      csv += csv_field(row[i]) + (i + 1 < row.size() ? ',' : '\n');
  };
  add_line(chart.columns);
  for (const Json& row : chart.rows) add_line(row);
  return csv;
}

std::filesystem::path csv_folder_of(const std::filesystem::path& page) {
  return page.parent_path() / (page.stem().string() + "-csv");
}

void write_page(const Page& page, const std::filesystem::path& path) {
  const std::filesystem::path folder = csv_folder_of(path);
  const bool has_folder = !is_stream(path);
  std::map<std::filesystem::path, const Chart*> tables;
  std::set<std::string> taken;
  Json sections = Json::array();
  for (const Section& section : page.sections) {
    Json charts = Json::array();
    for (const Chart& chart : section.charts) {
      if (chart.rows.empty()) continue;
      charts.push_back(figure_of(chart));
      if (!has_folder) continue;
      const std::string name = file_name(section.title + ' ' + chart.title, taken);
      charts.back()["csv"] = (folder.filename() / name).string();
      tables[folder / name] = &chart;
    }
    Json replays = section.replays;
    for (Json& replay : replays) replay["explanation"] = caption_for("Replay").explanation;
    Json pictures = Json::array();
    for (const auto& [title, svg] : section.pictures)
      pictures.push_back({{"title", title}, {"svg", svg}});
    sections.push_back({{"title", section.title},
                        {"charts", charts},
                        {"replays", replays},
                        {"pictures", pictures}});
  }
  check_replaceable(path);
  for (const auto& [file, chart] : tables) check_replaceable(file);
  if (has_folder) make_folder(folder);
  for (const auto& [file, chart] : tables) write_atomically(file, to_csv(*chart));
  write_atomically(path,
                   html_of({{"title", page.title}, {"note", page.note}, {"sections", sections}}));
}

}  // namespace crtr

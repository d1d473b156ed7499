#include "analysis/page.h"

#include <fmt/ranges.h>

#include <set>

#include "core/embedded.h"
#include "io/atomic_file.h"
#include "text/strings.h"

namespace crtr {
namespace {

using Json = nlohmann::json;

std::string csv_field(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  if (!value.is_string()) return value.dump();
  const auto& text = value.get_ref<const std::string&>();
  // A spreadsheet would run a name that starts like a formula.
  std::string field = !text.empty() && is_one_of(text[0], "=+-@\t\r") ? "'" : "";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return text.find_first_of("\",;\t\r\n") == std::string::npos ? field : '"' + field + '"';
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

void write_page(const Page& page, const std::filesystem::path& path) {
  const std::string csv_folder = path.stem().string() + "-csv";
  make_folder(path.parent_path() / csv_folder);
  std::set<std::string> taken;
  Json sections = Json::array();
  for (const Section& section : page.sections) {
    Json charts = Json::array();
    for (const Chart& chart : section.charts) {
      if (chart.rows.empty()) continue;
      const std::string csv =
          csv_folder + '/' + file_name(section.title + ' ' + chart.title, taken);
      write_atomically(path.parent_path() / csv, to_csv(chart));
      charts.push_back({{"kind", chart.kind},
                        {"title", chart.title},
                        {"columns", chart.columns},
                        {"rows", chart.rows},
                        {"logX", chart.log_x},
                        {"csv", csv}});
    }
    sections.push_back(
        {{"title", section.title}, {"charts", charts}, {"replays", section.replays}});
  }
  const auto& files = embedded_files();
  std::string html(files.at("src/analysis/page/report.html"));
  fill_in(html, "/* scripts */",
          fmt::format("{}\n{}\n{}", files.at("src/analysis/page/charts.js"),
                      files.at("src/analysis/page/replay.js"),
                      files.at("src/analysis/page/report.js")));
  fill_in(html, "/* data */",
          inert_json({{"title", page.title}, {"note", page.note}, {"sections", sections}}));
  write_atomically(path, html);
}

}  // namespace crtr

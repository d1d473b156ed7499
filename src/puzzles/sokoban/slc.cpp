#include <algorithm>
#include <pugixml.hpp>

#include "core/fail.h"
#include "core/limits.h"
#include "puzzles/sokoban/collection.h"
#include "puzzles/sokoban/notation.h"
#include "text/strings.h"

namespace crtr::sokoban {
namespace {

constexpr std::size_t kLongestPreamble = 10;

/// The rest of a text as one string.
class Joined {
 public:
  explicit Joined(Lines& lines) : first_line_(lines.taken()) {
    while (const auto line = lines.take()) {
      starts_.push_back(static_cast<std::ptrdiff_t>(text.size()));
      if (text.append(*line).append(1, '\n').size() <= limits::kPuzzleFile) continue;
      fail("{}: the file is over the limit of {} MB", lines.source(),
           limits::kPuzzleFile / limits::kMegabyte);
    }
  }

  std::size_t line_of(std::ptrdiff_t byte) const {
    const auto after = std::ranges::upper_bound(starts_, std::max<std::ptrdiff_t>(byte, 0));
    return first_line_ + (after - starts_.begin()) - 1;
  }

  std::string text;

 private:
  std::size_t first_line_;
  std::vector<std::ptrdiff_t> starts_;
};

bool is_named(const pugi::xml_node& node, std::string_view lower) {
  const std::string_view name = node.name();
  return node.type() == pugi::node_element && lowercase(name.substr(name.find(':') + 1)) == lower;
}

Instance read_level(const pugi::xml_node& level, const Joined& file, const Lines& lines) {
  const auto invalid = [&](const pugi::xml_node& node, std::string_view cause) {
    return Instance{.error = lines.at(file.line_of(node.offset_debug()), cause)};
  };
  std::vector<Row> rows;
  for (const pugi::xml_node& row : level.children()) {
    if (!is_named(row, "l") || rows.size() > kMostRows) continue;
    if (row.first_child() != row.last_child()) return invalid(row, "<L> holds more than a row");
    const std::string_view symbols = row.text().get();
    rows.push_back({file.line_of(row.offset_debug()), symbols.empty() ? "-" : row.text().get()});
  }
  return rows.empty() ? invalid(level, "the level has no <L> rows") : level_from(rows, lines);
}

}  // namespace

bool is_slc(Lines& lines) {
  for (std::size_t ahead = 0; ahead < kLongestPreamble && lines.peek(ahead) != nullptr; ++ahead) {
    const std::string line = lowercase(trim(*lines.peek(ahead)).substr(0, 16));
    for (const char* start : {"<?xml", "<!", "<sokoban", "<level"}) {
      if (line.starts_with(start)) return true;
    }
    if (line.find_first_of("#*") != std::string::npos) break;
  }
  return false;
}

void read_slc(Lines& lines, const OnInstance& on_instance) {
  const Joined file(lines);
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(file.text.data(), file.text.size(),
                           pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
  if (!parsed) {
    throw Error(lines.at(file.line_of(parsed.offset),
                         fmt::format("this is not XML: {}", lowercase(parsed.description()))));
  }
  std::size_t count = 0;
  document.find_node([&](const pugi::xml_node& node) {
    if (!is_named(node, "level")) return false;
    Instance level = read_level(node, file, lines);
    const auto id = node.find_attribute(
        [](const pugi::xml_attribute& attribute) { return lowercase(attribute.name()) == "id"; });
    level.name = trim(id.value());
    ++count;
    if (level.name.empty()) level.name = std::to_string(count);
    on_instance(std::move(level));
    return false;
  });
}

}  // namespace crtr::sokoban

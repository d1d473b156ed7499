// The lines of a TSPLIB file: keywords with values, and sections of numbers.
#include "tsp/tsplib.h"

#include <algorithm>
#include <set>

#include "domain/entries.h"
#include "domain/words.h"
#include "text/strings.h"
#include "text/user_names.h"
#include "tsp/tsplib_entry.h"

namespace crtr::tsp {
namespace {

constexpr std::string_view kAroundValue = " \t:=,;\"";

std::string capitals(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return result;
}

struct KeywordLine {
  std::string key;  ///< In capitals. A line of numbers has none.
  std::string value;
};

KeywordLine keyword_in(std::string_view line) {
  line = trim(line, " \t\"");
  if (line.empty() || !is_letter(line[0])) return {};
  const std::size_t end = std::min(line.find_first_of(kAroundValue), line.size());
  return {capitals(line.substr(0, end)), std::string(trim(line.substr(end), kAroundValue))};
}

/// Gathers the lines of one instance. After a fault it only looks for the instance's end.
class EntryReader {
 public:
  explicit EntryReader(Lines& lines) : lines_(lines) {
    while (const std::string* line = lines_.peek()) {
      const KeywordLine keyword = keyword_in(*line);
      if (has_numbers_ && (keyword.key == "NAME" || keyword.key == "TYPE") &&
          seen_.contains(keyword.key))
        return;
      try {
        add(keyword, *line);
      } catch (const Error& error) {
        if (fault_.empty()) fault_ = lines_.at(lines_.taken(), error.what());
      }
      lines_.take();
      if (keyword.key == "EOF" && has_begun_) return;
    }
  }

  bool found_any() const { return has_begun_; }

  Instance instance(std::size_t number) const {
    Instance instance{name_.empty() ? name_by_place(lines_, number) : name_, {}, fault_};
    try {
      if (fault_.empty()) instance.problem = problem_in(entry_);
    } catch (const ErrorAtLine& error) {
      instance.error = lines_.at(error.line, error.what());
    }
    return instance;
  }

 private:
  void add(const KeywordLine& keyword, std::string_view line) {
    if (keyword.key == "EOF" || comment_in(line) || trim(line, " \t,\"\x1a").empty()) return;
    if (!std::exchange(has_begun_, true)) entry_.line = lines_.taken();
    if (keyword.key.empty()) {
      has_numbers_ = true;
      if (fault_.empty()) add_numbers(line);
      return;
    }
    section_ = nullptr;
    if (keyword.key == "COMMENT") return;
    const bool is_wanted = fault_.empty() || keyword.key == "NAME" || keyword.key == "TYPE";
    if (!is_wanted) return;
    if (!seen_.insert(keyword.key).second) fail("{} is given twice", keyword.key);
    if (!begin_section(keyword)) set(keyword);
  }

  void add_numbers(std::string_view line) {
    if (section_ == nullptr)
      fail(
          "expected a keyword of TSPLIB's; before coordinates, write the lines EDGE_WEIGHT_TYPE: "
          "EUC_2D and NODE_COORD_SECTION");
    for (const std::string_view word : words_in(line)) {
      const auto number = real_in(word);
      if (!number) fail("'{}' is not a number", shown_name(word, 40));
      section_->all.push_back(*number);
    }
    if (section_->all.size() == (section_->rows.empty() ? 0 : section_->rows.back().end)) return;
    section_->rows.push_back({lines_.taken(), section_->all.size()});
    const bool is_matrix = entry_.weights && section_ == &*entry_.weights;
    if (!is_matrix && std::ssize(section_->rows) > kMostCities + 1) fail_over(kMostCities);
    if (std::ssize(section_->all) > std::ptrdiff_t{kMostCitiesOfMatrix} * kMostCitiesOfMatrix)
      fail_over(kMostCitiesOfMatrix);
    if (!entry_.dimension && entry_.coordinates &&
        std::ssize(entry_.coordinates->rows) > kMostCities)
      fail_over(kMostCities);
  }

  [[noreturn]] static void fail_over(int limit) {
    fail("this is over the limit of {} cities{}", limit,
         limit == kMostCitiesOfMatrix ? " for a matrix" : "");
  }

  bool begin_section(const KeywordLine& keyword) {
    const std::map<std::string_view, std::optional<Numbers>*> sections{
        {"NODE_COORD_SECTION", &entry_.coordinates}, {"EDGE_WEIGHT_SECTION", &entry_.weights},
        {"DISPLAY_DATA_SECTION", &entry_.display},   {"FIXED_EDGES_SECTION", &entry_.fixed_edges},
        {"FIXED_EDGES", &entry_.fixed_edges},        {"TOUR_SECTION", &unused_}};
    const auto found = sections.find(keyword.key);
    if (found == sections.end()) return false;
    if (*found->second) fail("{} is given twice", keyword.key);
    section_ = &found->second->emplace(Numbers{lines_.taken()});
    check_matrix_size();
    add_numbers(keyword.value);
    return true;
  }

  void check_matrix_size() const {
    if (entry_.weights && entry_.dimension > kMostCitiesOfMatrix) fail_over(kMostCitiesOfMatrix);
  }

  void set(const KeywordLine& keyword) {
    const auto& [key, value] = keyword;
    // A remark may follow, as in "TSP (M.~Hofmeister)".
    const std::string word = capitals(value.substr(0, value.find_first_of(" \t(#")));
    if (key == "NAME") {
      const bool has_ending = word.ends_with(".TSP") || word.ends_with(".ATSP");
      name_ = has_ending && word.size() == value.size() ? value.substr(0, value.rfind('.')) : value;
    } else if (key == "TYPE") {
      if (word == "TOUR") fail("this is a TOUR, which is a plan; verify takes it with --plans");
      if (word != "TSP" && word != "ATSP")
        fail("TYPE {} is not supported, only TSP and ATSP", shown_name(word, 40));
      entry_.type = word;
    } else if (key == "DIMENSION") {
      const auto count = whole_in(trim(std::string_view(value).substr(0, value.find('#'))));
      if (!count || *count < 1)
        fail("DIMENSION must be the number of cities, not '{}'", shown_name(value, 40));
      if (*count > kMostCities) fail_over(kMostCities);
      entry_.dimension = count;
      check_matrix_size();
    } else if (key == "EDGE_WEIGHT_TYPE") {
      entry_.metric = parse_choice<Metric>(key, word);
    } else if (key == "EDGE_WEIGHT_FORMAT") {
      entry_.listing = parse_choice<Listing>(key, word);
    } else if (key != "NODE_COORD_TYPE" && key != "DISPLAY_DATA_TYPE") {
      refuse(key);
    }
  }

  [[noreturn]] static void refuse(const std::string& key) {
    if (key.starts_with("EDGE_DATA_"))
      fail("{} is not supported; give missing edges large weights in a matrix", shown_name(key));
    if (key == "CAPACITY" || key == "DEMAND_SECTION" || key == "DEPOT_SECTION")
      fail("{} belongs to vehicle routing (CVRP), which is not supported", key);
    constexpr auto kKnown = name_list(
        "NAME", "TYPE", "COMMENT", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT",
        "NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION", "FIXED_EDGES_SECTION");
    const auto nearest = nearest_name(key, kKnown);
    fail("'{}' is not a keyword of TSPLIB's; {}", shown_name(key, 40),
         nearest ? fmt::format("did you mean {}?", kKnown.at(*nearest))
                 : "start a remark with COMMENT:");
  }

  Lines& lines_;
  TsplibEntry entry_;
  std::optional<Numbers> unused_;
  Numbers* section_ = nullptr;
  std::set<std::string> seen_;
  bool has_begun_ = false, has_numbers_ = false;
  std::string name_, fault_;
};

std::string format_points(const Cities& cities) {
  std::string text;
  for (int city = 0; city < cities.count(); ++city) {
    const auto [x, y, z] = cities.point(city);
    text += fmt::format("{} {} {}", cities.number(city), x, y);
    text += coordinates_of(cities.metric()) == 3 ? fmt::format(" {}\n", z) : "\n";
  }
  return text;
}

}  // namespace

void read_tsplib(Lines& lines, const OnInstance& on_instance) {
  for (std::size_t number = 1;; ++number) {
    const EntryReader reader(lines);
    if (!reader.found_any()) return;
    on_instance(reader.instance(number));
  }
}

std::string format_tsplib(const Cities& cities) {
  const int count = cities.count();
  std::string text =
      fmt::format("TYPE: {}\nDIMENSION: {}\nEDGE_WEIGHT_TYPE: {}\n",
                  cities.is_symmetric() ? "TSP" : "ATSP", count, name_of(cities.metric()));
  const bool is_matrix = cities.metric() == Metric::matrix;
  if (is_matrix) {
    text += "EDGE_WEIGHT_FORMAT: FULL_MATRIX\n";
    if (cities.has_points()) text += "DISPLAY_DATA_TYPE: TWOD_DISPLAY\n";
    text += "EDGE_WEIGHT_SECTION\n";
    for (int from = 0; from < count; ++from) {
      for (int to = 0; to < count; ++to)
        text += fmt::format("{}{}", cities.distance(from, to), to + 1 < count ? ' ' : '\n');
    }
  }
  if (cities.has_points())
    text += (is_matrix ? "DISPLAY_DATA_SECTION\n" : "NODE_COORD_SECTION\n") + format_points(cities);
  std::string edges;
  for (int city = 0; city < count; ++city) {
    if (cities.mate(city) > city)
      edges += fmt::format("{} {}\n", cities.number(city), cities.number(cities.mate(city)));
  }
  if (!edges.empty()) text += "FIXED_EDGES_SECTION\n" + edges + "-1\n";
  return text + "EOF";
}

}  // namespace crtr::tsp

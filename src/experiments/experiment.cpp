#include "experiments/experiment.h"

#include <algorithm>

#include "core/embedded.h"
#include "text/toml.h"

namespace crtr {
namespace {

constexpr std::string_view kFolder = "experiments/";
constexpr int kExperimentVersion = 1;
constexpr std::size_t kMostVariants = 10000;

/// Reads one file, and puts its name and the line before each error.
class ExperimentReader {
 public:
  explicit ExperimentReader(std::string source) : source_(std::move(source)) {}

  Experiment read(std::string_view text) const {
    const toml::table root = parse_toml(text, source_);
    Experiment experiment{.name = std::filesystem::path(source_).stem()};
    for_each_key(root, [&](std::string_view key, const toml::node& node) {
      find_choice("key", key,
                  name_list("version", "title", "note", "domains", "hamming_batch", "grid",
                            "variant", "trial", "published"));
      if (key == "version" && whole(node) != kExperimentVersion)
        fail("this crtr reads experiments of version {}", kExperimentVersion);
      if (key == "title") experiment.title = text_of(node);
      if (key == "note") experiment.note = text_of(node);
      if (key == "domains") experiment.domains = texts(node);
      if (key == "hamming_batch") experiment.hamming_batch = whole(node);
    });
    if (experiment.domains.empty()) fail("{}:1: the experiment lists no domains", source_);
    for_each_item(root, "variant",
                  [&](const toml::node& item) { experiment.variants.push_back(variant(item)); });
    for_each_item(root, "trial",
                  [&](const toml::node& item) { experiment.trials.push_back(trial(item)); });
    for_each_item(root, "published",
                  [&](const toml::node& item) { experiment.published.push_back(figure(item)); });
    if (const toml::node* grid = root.get("grid")) cross(*grid, experiment.variants);
    return experiment;
  }

 private:
  std::string place(const toml::node& node) const {
    return fmt::format("{}:{}", source_, node.source().begin.line);
  }

  template <class Visit>
  void for_each_key(const toml::node& node, const Visit& visit) const {
    if (!node.is_table()) fail("{}: expected a table", place(node));
    for (const auto& entry : *node.as_table())
      within(place(entry.second), [&] { visit(entry.first.str(), entry.second); });
  }

  template <class Visit>
  void for_each_item(const toml::table& root, std::string_view key, const Visit& visit) const {
    const toml::node* list = root.get(key);
    if (list == nullptr) return;
    if (!list->is_array()) fail("{}: {} must be a list", place(*list), key);
    for (const toml::node& item : *list->as_array()) visit(item);
  }

  static std::vector<std::string> texts(const toml::node& node) {
    if (!node.is_array()) return {text_of(node)};
    std::vector<std::string> all;
    for (const toml::node& item : *node.as_array()) all.push_back(text_of(item));
    return all;
  }

  static int whole(const toml::node& node) {
    const int value = whole_number(node).value_or(0);
    if (value < 1) fail("expected a whole number above 0");
    return value;
  }

  static void set(Experiment::Variant& variant, std::string_view key, const std::string& value) {
    if (key == "learner") {
      variant.learner = value;
    } else {
      variant.settings.push_back(fmt::format("{}={}", key, value));
    }
  }

  Experiment::Variant variant(const toml::node& table) const {
    Experiment::Variant result;
    for_each_key(table, [&](std::string_view key, const toml::node& node) {
      if (key == "name") {
        result.label = text_of(node);
      } else if (key == "domains") {
        result.domains = texts(node);
      } else {
        set(result, key, text_of(node));
      }
    });
    if (result.label.empty()) fail("{}: the variant has no name", place(table));
    return result;
  }

  Experiment::DomainTrial trial(const toml::node& table) const {
    Experiment::DomainTrial result;
    Trial& own = result.trial;
    for_each_key(table, [&](std::string_view key, const toml::node& node) {
      find_choice(
          "key", key,
          name_list("name", "domains", "parameters", "search", "greedy_rule", "budget", "count"));
      if (key == "name") own.name = text_of(node);
      if (key == "domains") result.domains = texts(node);
      if (key == "parameters") own.parameters = text_of(node);
      if (key == "search") own.algorithm = parse_choice<Algorithm>(key, text_of(node));
      if (key == "greedy_rule") own.greedy_rule = parse_choice<GreedyRule>(key, text_of(node));
      if (key == "budget") own.budget = whole(node);
      if (key == "count") own.count = whole(node);
    });
    return result;
  }

  Published figure(const toml::node& row) const {
    return within(place(row), [&]() -> Published {
      const std::vector<std::string> fields = texts(row);
      const auto budget = fields.size() == 6 ? parse_number<std::int64_t>(fields[4]) : std::nullopt;
      const auto value = fields.size() == 6 ? parse_number<double>(fields[5]) : std::nullopt;
      if (!budget || !value) fail("expected [domain, variant, trial, measure, budget, value]");
      find_choice("measure", fields[3], name_list("solved", "length", "spearman"));
      return {fields[0], fields[1], fields[2], fields[3], *budget, *value};
    });
  }

  /// Replaces each variant by one for every combination of the grid's values.
  void cross(const toml::node& grid, std::vector<Experiment::Variant>& variants) const {
    if (variants.empty()) variants.emplace_back();
    for_each_key(grid, [&](std::string_view key, const toml::node& values) {
      check_range("the number of variants", variants.size() * texts(values).size(), 1,
                  kMostVariants);
      std::vector<Experiment::Variant> crossed;
      for (const Experiment::Variant& base : variants) {
        for (const std::string& value : texts(values)) {
          Experiment::Variant& next = crossed.emplace_back(base);
          set(next, key, value);
          next.label +=
              (base.label.empty() ? "" : " ") + (key == "learner" ? value : next.settings.back());
        }
      }
      variants = std::move(crossed);
    });
  }

  std::string source_;
};

}  // namespace

std::vector<std::string_view> Experiment::built_in() { return embedded_names(kFolder); }

Experiment Experiment::load(const std::string& name) {
  const auto [source, text] = read_built_in_or_file("experiment", kFolder, name);
  return ExperimentReader(source).read(text);
}

}  // namespace crtr

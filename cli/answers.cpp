#include "answers.h"

#include <algorithm>
#include <map>

#include "core/fail.h"
#include "core/strings.h"

namespace crtr::cli {
namespace {

/// The delimiter, if the first line is the header.
std::optional<char> delimiter_of(const Text& text) {
  for (const char delimiter : {',', ';', '\t'}) {
    if (!text.lines.empty() && split_fields(lowercase(text.lines[0]), delimiter) ==
                                   std::vector<std::string>{"id", "moves"})
      return delimiter;
  }
  return std::nullopt;
}

}  // namespace

AnswerFile::AnswerFile(std::string path) : path_(std::move(path)) {
  if (std::filesystem::is_regular_file(path_) && std::filesystem::file_size(path_) > 0 &&
      !delimiter_of(Text::read(path_))) {
    fail("{}: this is not a file of answers, so it is not replaced", path_);
  }
  file_.open(path_);
  write("id,moves");
}

void AnswerFile::add(const std::string& id, std::string moves) {
  std::ranges::replace(moves, ' ', '.');
  write(id + "," + moves);
}

void AnswerFile::write(const std::string& line) {
  if (!(file_ << line << '\n' << std::flush)) fail("{}: cannot write the answers", path_);
}

std::optional<std::vector<std::size_t>> match_answers(Text& plans,
                                                      const std::vector<Instance>& instances) {
  const auto delimiter = delimiter_of(plans);
  if (!delimiter) return std::nullopt;
  std::map<std::string, std::size_t> line_of;
  for (std::size_t number = 1; number < plans.lines.size(); ++number) {
    std::string& line = plans.lines[number];
    if (trim(line).empty()) continue;
    const std::size_t end = line.find(*delimiter);
    if (end == std::string::npos) throw Error(plans.at(number, "expected id,moves"));
    const std::string id(trim(line.substr(0, end), " \""));
    if (!line_of.emplace(id, number).second)
      throw Error(plans.at(number, fmt::format("the id {} appears twice", id)));
    // Not `split_fields`, which would take a move's prime for a quote.
    line = std::string(trim(line.substr(end + 1), " \""));
  }
  std::vector<std::size_t> lines;
  lines.reserve(instances.size());
  for (const Instance& instance : instances) {
    const auto found = line_of.find(instance.name);
    lines.push_back(found == line_of.end() ? plans.lines.size() : found->second);
  }
  return lines;
}

}  // namespace crtr::cli

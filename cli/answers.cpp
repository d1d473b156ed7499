#include "answers.h"

#include <algorithm>
#include <map>

#include "core/fail.h"
#include "text/csv.h"
#include "text/decoder.h"
#include "text/strings.h"

namespace crtr::cli {
namespace {

CsvHeader header_of(const Text& answers) {
  Lines lines(answers);
  return find_header(lines, {"id", "moves"});
}

/// A spreadsheet may have made 3 into 3.0.
std::string plain_id(std::string_view id) {
  return std::string(id.ends_with(".0") ? id.substr(0, id.size() - 2) : id);
}

/// Kaggle takes "-f1.r0" only as it is, and as a formula it can do no harm.
bool is_kaggles_own(std::string_view moves) {
  return std::ranges::all_of(
      moves, [](char c) { return is_letter(c) || is_digit(c) || is_one_of(c, "-._"); });
}

std::string row_of(const std::string& id, const std::string& moves) {
  if (to_plain_utf8(moves) != moves || moves.find('\0') != std::string::npos)
    fail("--answers: the moves {:?} would not read back; give them plainer names", moves);
  return quote_field(guard_formula(id)) + ',' +
         quote_field(is_kaggles_own(moves) ? moves : guard_formula(moves));
}

/// Whether writing the file anew would lose nothing but answers.
bool holds_only_answers(const std::string& path) {
  try {
    const CsvHeader header = header_of(Text::read(path));
    return header.line == 0 && header.names.size() == 2;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

LineFile open_answers(const std::string& path) {
  LineFile file(path, "answers", holds_only_answers);
  file.add("id,moves");
  return file;
}

std::string answer_line(const Domain& domain, const Instance& instance, const Plan& plan) {
  const std::string spaced = domain.format_plan(instance.problem, plan);
  std::string dotted = spaced;
  std::ranges::replace(dotted, ' ', '.');
  // Dots cannot divide names that hold dots themselves, nor two names that together spell a third.
  const bool reads_back =
      spaced.find('.') == std::string::npos && domain.parse_plan(instance.problem, dotted) == plan;
  return row_of(instance.name, reads_back ? dotted : spaced);
}

std::optional<std::vector<std::size_t>> match_answers(Text& plans,
                                                      const std::vector<Instance>& instances) {
  const CsvHeader header = header_of(plans);
  if (header.names.empty()) return std::nullopt;
  const std::size_t id = header.column("id");
  const std::size_t moves = header.column("moves");
  const std::string heading = plans.lines[header.line];
  const std::size_t width = split_fields(heading, header.delimiter).size();
  std::map<std::string, std::size_t> line_of;
  for (std::size_t number = header.line + 1; number < plans.lines.size(); ++number) {
    std::string& line = plans.lines[number];
    if (trim(line, " \t,;`").empty() || line == heading) continue;
    // A prime belongs to its move, and is no quote.
    std::vector<std::string> fields = split_fields(line, header.delimiter, " \t");
    while (fields.size() > width && fields.back().empty()) fields.pop_back();
    if (fields.size() > width || fields.size() <= std::max(id, moves)) {
      throw Error(plans.at(number, fmt::format("this row has {} fields, and the header has {}",
                                               fields.size(), width)));
    }
    if (!line_of.emplace(plain_id(unguard_formula(fields[id])), number).second)
      throw Error(plans.at(number, fmt::format("the id {} appears twice", fields[id])));
    line = unguard_formula(fields[moves]);
  }
  std::vector<std::size_t> lines;
  lines.reserve(instances.size());
  for (const Instance& instance : instances) {
    const auto found = line_of.find(plain_id(instance.name));
    lines.push_back(found == line_of.end() ? plans.lines.size() : found->second);
  }
  return lines;
}

}  // namespace crtr::cli

#include "domain/entries.h"

#include <algorithm>

#include "crtr/choice.h"
#include "text/strings.h"

namespace crtr {

std::string name_by_place(Lines& lines, std::size_t number) {
  std::error_code absent;
  if (number > 1 || !std::filesystem::is_regular_file(lines.source(), absent))
    return std::to_string(number);
  while (lines.peek() != nullptr && trim(*lines.peek()).empty()) lines.take();
  return lines.peek() == nullptr ? std::filesystem::path(lines.source()).stem().string() : "1";
}

bool is_beside_instances(const std::filesystem::path& file) {
  constexpr auto kEndings = name_list(".json", ".jsonl", ".md", ".html", ".pdf", ".png", ".svg",
                                      ".py", ".sh", ".tour", ".plan", ".sol");
  constexpr auto kNames = name_list("readme", "license", "licence", "solutions", "optima");
  return std::ranges::count(kEndings, lowercase(file.extension().string())) > 0 ||
         std::ranges::count(kNames, lowercase(file.stem().string())) > 0;
}

}  // namespace crtr

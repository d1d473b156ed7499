#include "data/part.h"

#include <algorithm>

#include "core/limits.h"
#include "core/watch.h"
#include "data/names.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

constexpr std::size_t kAtOnce = 1 << 14;

}  // namespace

double Member::count(std::size_t leading) const {
  constexpr double kFarTooMany = 1e30;
  double values = 1;
  for (std::size_t axis = leading; axis < shape.size(); ++axis)
    values = std::min(values * static_cast<double>(shape[axis]), kFarTooMany);
  return values;
}

void Member::for_each(const std::function<void(std::size_t, double)>& visit) const {
  if (!is_numeric()) fail("{} is {}", name, remark);
  const auto total = static_cast<std::size_t>(count());
  const ReadNumbers read = numbers();
  std::vector<double> values;
  for (std::size_t first = 0; first < total; first += kAtOnce) {
    check_stop();
    values.resize(std::min(kAtOnce, total - first));
    read(values);
    for (std::size_t i = 0; i < values.size(); ++i) visit(first + i, values[i]);
  }
}

std::vector<double> Member::load(std::size_t most) const {
  if (!is_numeric()) fail("{} is {}", name, remark);
  std::vector<double> values(
      static_cast<std::size_t>(std::min(count(), static_cast<double>(most))));
  if (values.empty()) return values;
  const ReadNumbers read = numbers();
  for (std::size_t first = 0; first < values.size(); first += kAtOnce) {
    check_stop();
    read(std::span(values).subspan(first, std::min(kAtOnce, values.size() - first)));
  }
  return values;
}

const Member* Part::find(std::string_view name) const {
  auto found = std::ranges::find(members, name, &Member::name);
  if (found == members.end()) {
    found = std::ranges::find(members, lowercase(name),
                              [](const Member& member) { return lowercase(member.name); });
  }
  return found == members.end() ? nullptr : &*found;
}

const Member& Part::at(std::string_view name) const {
  if (const Member* member = find(name)) return *member;
  std::vector<std::string> names;
  names.reserve(members.size());
  for (const Member& member : members) names.push_back(member.name);
  refuse_unknown(is_table ? "column" : "array", name, names);
}

void Part::reject(std::size_t row, std::string_view cause) const {
  throw LocatedError(line_of ? fmt::format("{}:{}: {}", file, line_of(row) + 1, cause)
                             : fmt::format("{}: {}", file, cause));
}

void check_expansion(double stored, double unpacked) {
  if (unpacked <= limits::kUnpacked || unpacked <= limits::kExpansion * stored) return;
  fail(
      "{:.1f} MB would unpack to {:.1f} GB, over the limit of {} times the stored size; if that is "
      "meant, save it uncompressed",
      stored / 1e6, unpacked / 1e9, limits::kExpansion);
}

ReadNumbers in_blocks(std::function<void(std::vector<double>&)> fill) {
  return [fill = std::move(fill), block = std::vector<double>(),
          used = std::size_t{0}](std::span<double> values) mutable {
    while (!values.empty()) {
      if (used == block.size()) {
        block.clear();
        fill(block);
        used = 0;
        if (block.empty()) fail("the array is truncated");
      }
      const std::size_t count = std::min(values.size(), block.size() - used);
      std::copy_n(&block[used], count, values.begin());
      used += count;
      values = values.subspan(count);
    }
  };
}

}  // namespace crtr::data

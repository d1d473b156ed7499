#include "status_line.h"

#include <fmt/format.h>

#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::cli {

void StatusLine::begin(std::span<const Instance> searched, std::size_t read_so_far) {
  searched_ = searched;
  awaited_ = 0;
  read_ = read_so_far;
}

void StatusLine::show(std::size_t index, const Result& so_far) const {
  constexpr std::size_t kLongestName = 16;
  if (index != awaited_ || !shows_bars()) return;
  std::string plan = "no plan yet";
  if (so_far.status == Status::solved)
    plan = so_far.cost > 0 ? fmt::format("best cost {}", so_far.cost) : "a plan in hand";
  const double spent = seconds_ > 0 ? so_far.seconds / seconds_ : 0;
  draw_bar((static_cast<double>(reported_) + spent) / static_cast<double>(read_),
           fmt::format("{}: {:.0f} s, {}, {}{}", shown_name(searched_[index].name, kLongestName),
                       so_far.seconds, plan, counted(so_far.nodes, "node"),
                       read_ > 1 ? fmt::format("; {} of {} done", reported_, read_) : ""));
}

}  // namespace crtr::cli
